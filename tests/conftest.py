import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def mirror():
    default = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("MLREDUCE_MIRROR", default)).resolve()
    if not folder.is_dir():
        pytest.skip("needs the dataset mirror: set MLREDUCE_MIRROR to its folder")
    return folder
