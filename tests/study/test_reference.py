import pytest
from studies import run_study, timeless

from mlreduce.paths import REFERENCE
from mlreduce.results.folder import Folder
from mlreduce.results.tables import MEASURED

_SLOW = ("genbase", "medical", "3s-inter3000")


@pytest.mark.parametrize(
    "dataset", ["flags", *(pytest.param(name, marks=pytest.mark.slow) for name in _SLOW)]
)
def test_a_rerun_gives_the_committed_scores(dataset, mirror, in_scratch):
    config = {"datasets": dataset, "mirror": str(mirror), "offline": True, "curves": None}
    results = run_study(config).store.folder
    committed = {(row["point"], row["fold"]): row for row in Folder(REFERENCE).rows("points")}
    compared = 0
    for new in timeless(f"{results}/points.csv.gz"):
        # The library's ML-kNN takes other tied neighbours on another processor.
        if new["classifier"].startswith("skmultilearn."):
            continue
        # A point whose version has risen since has another key.
        if old := committed.get((new["point"], new["fold"])):
            # The size of a pickle moves with the libraries' versions.
            known = [key for key in new if old.get(key) and key != "model_bytes"]
            numbers = [key for key in known if key in MEASURED]
            # One tie more or less among the confidences moves the last stored digit.
            expected = pytest.approx([float(old[key]) for key in numbers], abs=1.5e-6, rel=0)
            assert [float(new[key]) for key in numbers] == expected
            compared += 1
    assert compared >= 400
