"""Making a study's scores the reference, which is committed."""

import shutil
from pathlib import Path

from mlreduce.errors import InputError
from mlreduce.results.storage import atomic, load_json
from mlreduce.study.score_files import STAGE_FILES


def publish(results: str, reference: str) -> None:
    if load_json(Path(results, "study.json"), "study")["generated"]:
        raise InputError(f"{results} holds scores on generated data, which are no reference.")
    for names in STAGE_FILES.values():
        for name in names:
            with atomic(Path(reference, name)) as scratch:
                shutil.copyfile(Path(results, name), scratch)
