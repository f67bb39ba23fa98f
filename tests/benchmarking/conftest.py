from functools import partial

import pytest
from studies import run_study

import mlreduce as mr

DATASETS = ["generated-dense", "generated-binary", "generated-counts"]


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """A reference on generated data, with a small grid."""
    folder = tmp_path_factory.mktemp("stored")
    config = {"study": "demo", "datasets": DATASETS, "curves": None, "data_folder": str(folder)}
    config["methods"] = ["ml-knn", "rus", "k-means", "acc2-br", "all-features"]
    config["grid"] = {"datasets": "all", "keep": [0.1, 0.5], "classifiers": ["ml-knn", "vote"]}
    config["ranking"] = {"percents": [10, 50], "holdout_datasets": []}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        return folder / run_study(config, ("scores", "grid")).store.folder


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # With this folder, converted data stays here and not in the user's cache.
    (tmp_path / "data" / "downloads").mkdir(parents=True)
    return tmp_path


@pytest.fixture
def benchmark(stored, here):
    return partial(
        mr.benchmark, datasets=DATASETS, offline=True, reference=stored, classifier="ml-knn"
    )
