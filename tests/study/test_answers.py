import answers
import pytest

from mlreduce.catalogue import DECLARED


@pytest.mark.filterwarnings("ignore:.*missing values")
def test_answers_change_only_with_a_version():
    recorded, current = answers.recorded(), answers.current()
    assert {name.split()[0] for name, *_ in current.values()} >= set(DECLARED)
    changed = [
        name
        for key, (name, digest, total) in current.items()
        if key in recorded and recorded[key][1:] != [digest, pytest.approx(total, rel=1e-4)]
    ]
    assert not changed, "These answers have changed. Raise VERSIONS in mlreduce/catalogue/."
    assert current.keys() == recorded.keys(), "Record the new keys: python tests/answers.py"
