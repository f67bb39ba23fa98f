import errno
import pickle
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from studies import fitted, folds_of, prepared, run_study, timeless

import mlreduce as mr
from mlreduce.catalogue import DECLARED
from mlreduce.datasets.generated import generate
from mlreduce.experiment import converting
from mlreduce.experiment.clock import clock
from mlreduce.experiment.collect import collect
from mlreduce.experiment.fitting import pickled_bytes, predict_fold, reduce_fold
from mlreduce.experiment.folds import TEST, TRAIN, UNUSED, Fold, split, write_folds
from mlreduce.experiment.plan import Plan
from mlreduce.experiment.point import Point, Protocol
from mlreduce.experiment.running import perform
from mlreduce.kernels.compiling import inline
from mlreduce.results import storage
from mlreduce.results.records import Record
from mlreduce.results.tables import COLUMNS, read_rows

pytestmark = pytest.mark.usefixtures("in_scratch")
CONFIG = {"study": "demo", "datasets": "generated-binary", "methods": "ml-knn-paris"}
PROTOCOL = Protocol("cv", folds=4, seed=0)
MINE = """
import numpy as np
from imblearn.pipeline import make_pipeline
from sklearn.base import BaseEstimator
import mlreduce as mr

class FirstRows(BaseEstimator):
    def __init__(self, keep=0.5, tells=True):
        self.keep, self.tells = keep, tells

    def fit_resample(self, X, Y):
        rows = np.arange(int(self.keep * len(Y)))
        if self.tells:
            self.sample_indices_ = rows
        return X[rows], Y[rows]

class Relabelled(FirstRows):
    def fit_resample(self, X, Y):
        X, Y = super().fit_resample(X, Y)
        return X, np.ones_like(Y)

def pipeline(tells):
    return make_pipeline(FirstRows(tells=tells), mr.MLkNN())

class Centring:
    def __init__(self, in_place):
        self.in_place = in_place

    def fit(self, X, Y):
        self.mu = X.mean(axis=0) + 5
        self.model = mr.MLkNN().fit(X - self.mu, Y)

    def _centred(self, X):
        X = X if self.in_place else X.copy()
        X -= self.mu
        return X

    def predict(self, X):
        return self.model.predict(self._centred(X))

    def predict_proba(self, X):
        return self.model.predict_proba(self._centred(X))

class Bare:
    def fit(self, X, Y):
        self.answer = lambda rows: np.zeros((rows, Y.shape[1]))

    def predict(self, X):
        return self.answer(X.shape[0])

    def predict_proba(self, X):
        raise NotImplementedError
"""


def scores_of(own, others=(), **changes):
    Path("mine.py").write_text(MINE)
    run_study(CONFIG | {"own_methods": own, "methods": [*own, *others]} | changes)
    by_method = {}
    for row in timeless("results/demo/scores.csv"):
        by_method.setdefault(row.pop("method"), []).append(row)
    return by_method


def test_scores_come_from_the_saved_answers_of_the_librarys_estimator():
    plan = run_study(CONFIG)
    point = plan.entries[0].point
    row, fold = read_rows(Path("results/demo/scores.csv"))[1], folds_of(plan, point)[1]
    X, Y, test = fold.parts()
    paris = mr.PARIS(max_evaluations=600, random_state=fold.seed).fit(X, Y)
    arrays = Record.load(plan.store.path("predictions", point, 1)).arrays
    np.testing.assert_array_equal(arrays["confidences"], paris.predict_proba(test))
    np.testing.assert_array_equal(arrays["selection"], paris.selection_)
    truth = fold.data.Y[fold.roles == TEST]
    expected = mr.metrics.all_scores(truth, paris.predict(test), paris.predict_proba(test))
    expected |= {"reduction": paris.reduction_, "evaluations": 600}
    assert {name: float(row[name]) for name in expected} == pytest.approx(expected, abs=1e-6)
    assert int(row["model_bytes"]) == pytest.approx(len(pickle.dumps(paris.estimator_)), rel=0.1)
    assert list(row) == COLUMNS["scores"]
    assert all(row.values())


def test_a_new_version_of_a_metric_refits_nothing(monkeypatch):
    run_study(CONFIG)
    before = fitted()
    changed = replace(mr.metrics.METRICS["coverage"], function=lambda *_: 7.0, version=2)
    monkeypatch.setitem(mr.metrics.METRICS, "coverage", changed)
    run_study(CONFIG)
    assert {row["coverage"] for row in timeless("results/demo/scores.csv")} == {"7.0"}
    assert fitted() == before


def test_one_reduction_serves_every_classifier():
    own = {name: {"reducer": "rus", "classifier": name[4:]} for name in ("rus-ml-knn", "rus-br")}
    scores = scores_of(own, ["rus", "br"], datasets="generated-dense")
    assert len(fitted("results/demo/reductions")) == 3
    assert scores["rus-ml-knn"] == scores["rus"]
    assert [row["reduction"] for row in scores["rus-br"]] == ["0.1"] * 3
    assert [row["auc_micro"] for row in scores["rus-br"]] != [r["auc_micro"] for r in scores["br"]]


@pytest.mark.parametrize("classifier", ["ml-knn", "mlaram", "compact-ml-knn"])
def test_prototypes_are_scaled_as_kept_rows_are(classifier):
    own = {
        name: {
            "class": "mine.FirstRows",
            "args": {"tells": tells},
            "keep": 0.3,
            "classifier": classifier,
        }
        for name, tells in (("rows", True), ("prototypes", False))
    }
    scores = scores_of(own, datasets="generated-dense")
    assert scores["rows"] == scores["prototypes"]
    assert float(scores["rows"][0]["row_reduction"]) >= 0.7


def test_relabelled_rows_are_not_taken_for_a_selection():
    scores = scores_of({"ones": {"class": "mine.Relabelled"}})
    density = generate("generated-binary").Y.mean()
    assert np.mean([float(r["hamming_loss"]) for r in scores["ones"]]) == pytest.approx(1 - density)


def test_a_ranker_in_front_of_a_classifier_is_a_point_of_its_ranking():
    own = {"top": {"reducer": "acc2-br", "keep": 0.3}}
    scores = scores_of(own, ["acc2-br"])
    ranked = timeless("results/demo/ranking_scores.csv")
    at_30 = [row for row in ranked if (row["percent"], row["protocol"]) == ("30", "cv")]
    assert [row["ranking_loss"] for row in at_30] == [row["ranking_loss"] for row in scores["top"]]
    assert len(list(Path("results/demo/reductions").glob("*"))) == len(["cv", "holdout"])


def test_a_wrapper_searches_with_the_classifier_that_it_is_given():
    own = {"wrapped": {"reducer": "ml-knn-paris", "classifier": "br"}}
    scores = scores_of(own, ["br-paris"], evaluations={"knn": 60, "trees": 60})
    assert scores["wrapped"] == scores["br-paris"]


def test_what_is_unknown_is_a_hole():
    own = {
        "told": {"class": "mine.pipeline", "args": {"tells": True}},
        "untold": {"class": "mine.pipeline", "args": {"tells": False}},
        "bare": {"class": "mine.Bare"},
        "varied": {"class": "sklearn.feature_selection.VarianceThreshold"},
    }
    first = {name: rows[0] for name, rows in scores_of(own).items()}
    assert [first[name]["reduction"] for name in own] == ["0.5", "", "", "0.0"]
    assert [first["bare"][name] for name in ("coverage", "auc_micro", "model_bytes")] == [""] * 3
    assert first["bare"]["f1"] == "0.0"


@pytest.mark.parametrize("reducer", [None, "rus"])
def test_each_call_of_a_method_gets_its_own_rows(reducer):
    own = {f"c{i}": {"class": "mine.Centring", "args": {"in_place": bool(i)}} for i in range(2)}
    after = {f"r{name}": {"reducer": reducer, "classifier": name} for name in own if reducer}
    scores = scores_of(own | after, datasets="generated-dense")
    copied, in_place = ([row["ranking_loss"] for row in scores[name]] for name in after or own)
    assert in_place == copied != [""] * 3


def test_a_forests_confidences_are_those_of_the_positive_class():
    data = generate("generated-dense")
    data.Y[:, 0], data.Y[:, 1] = 0, 1
    fold = Fold(0, data, split(data.Y, PROTOCOL, 0)[0], 0, PROTOCOL)
    forest = {"class": "sklearn.ensemble.RandomForestClassifier", "args": {"n_estimators": 5}}
    point = Point.of(None, PROTOCOL, replace(DECLARED["br"], estimator=forest), None)
    found = predict_fold(point, fold).arrays["confidences"]
    X, Y, test = fold.parts()
    expected = RandomForestClassifier(5, random_state=0).fit(X, Y).predict_proba(test)[2][:, 1]
    np.testing.assert_array_equal(found[:, :3], [[0, 1, chance] for chance in expected])


def test_a_models_size_does_not_depend_on_where_its_dtypes_came_from():
    plain, copied = np.arange(5), pickle.loads(pickle.dumps(np.arange(5)))
    assert pickled_bytes([plain, copied]) == len(pickle.dumps([plain, plain + 0], protocol=5))


def test_the_clock_stands_still_while_compiling():
    wall, own = time.perf_counter(), clock()
    inline(lambda value: value + 1)(1)
    assert clock() - own < (time.perf_counter() - wall) / 2


def test_repeats_add_folds_and_keep_the_first():
    once = scores_of({}, ["rus"])["rus"]
    before = fitted()
    twice = scores_of({}, ["rus"], repeats=2)["rus"]
    assert [row["fold"] for row in twice] == list("012345")
    assert twice[:3] == once
    assert before.items() < fitted().items()
    plan = prepared(CONFIG | {"repeats": 2})
    roles = np.array([fold.roles for fold in folds_of(plan, plan.entries[0].point)])
    assert ((roles == TEST).reshape(2, 3, -1).sum(axis=1) == 1).all()
    assert len(np.unique(roles, axis=0)) == 6


def test_large_folds_cut_only_named_methods_on_large_datasets():
    for name, rows in (("large", 4000), ("under", 3999)):
        Path(f"{name}.csv").write_text("a,x\n" + "".join(f"{i},{i % 2}\n" for i in range(rows)))
    own = {name: {"path": f"{name}.csv", "labels": ["x"]} for name in ("large", "under")}
    changes = {"own_datasets": own, "datasets": list(own), "large_folds": {"rus": 1}}
    scores = scores_of({}, ["rus", "ml-knn"], **changes)
    sized = Plan(CONFIG | changes | {"methods": "ml-knn-random", "large_folds": {"ml-knn-is": 1}})
    assert [entry.folds for entry in sized.wanted] == [1, 3, 1, 3]
    assert [row["dataset"] for row in scores["rus"]] == ["large", "under", "under", "under"]
    assert len(scores["ml-knn"]) == 6


def test_label_noise_disturbs_training_labels_only():
    plan = run_study(CONFIG | {"methods": "ml-knn", "label_noise": 0.4})
    fold, clean = folds_of(plan, plan.entries[0].point)[0], generate("generated-binary").Y
    noisy, true = fold.parts()[1], clean[fold.roles == TRAIN]
    assert 0.2 < (noisy != true).any(axis=1).mean() <= 0.4
    assert sorted(noisy.tolist()) == sorted(true.tolist())
    predicted = mr.MLkNN().fit(*fold.parts()[:2]).predict(fold.parts()[2])
    loss = mr.metrics.hamming_loss(clean[fold.roles == TEST], predicted)
    assert float(timeless("results/demo/scores.csv")[0]["hamming_loss"]) == pytest.approx(loss)


def test_a_full_disk_or_a_damaged_record_costs_one_fold(monkeypatch):
    plan = prepared(CONFIG | {"methods": "br", "readings": {"methods": []}})
    (job,), first = plan.jobs, plan.store.path("predictions", plan.entries[0].point, 0)
    save = np.savez_compressed

    def fill_the_disk(path, **arrays):
        if len(fitted()) == 2:
            path.write_bytes(b"PK")
            raise OSError(errno.ENOSPC, "No space left on device")
        save(path, **arrays)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(np, "savez_compressed", fill_the_disk)
        perform(job, plan.store)
    assert {path.name for path in first.parent.iterdir()} == {"fold-0.npz", "fold-1.npz"}
    whole = Record.load(first).arrays["confidences"]
    first.write_bytes(b"PK")
    before = fitted()
    perform(job, plan.store, threads=2)
    assert {path.name for path, _ in fitted().items() & before.items()} == {"fold-1.npz"}
    np.testing.assert_array_equal(Record.load(first).arrays["confidences"], whole)


def test_records_of_other_folds_are_not_resumed():
    plan = run_study(CONFIG)
    before, point = fitted(), plan.entries[0].point
    write_folds(point.source, replace(point.protocol, seed=1), plan.store.folds(point))
    for job in plan.jobs:
        perform(job, plan.store)
    assert not fitted().items() & before.items()


def test_results_of_another_conversion_are_neither_scored_nor_gathered(monkeypatch):
    plan = run_study(CONFIG)
    data = generate("generated-binary")
    monkeypatch.setattr(converting, "generate", lambda _: replace(data, Y=1 - data.Y))
    converting.convert(plan.sources["generated-binary"], plan.config)
    with pytest.raises(mr.InputError, match="another conversion"):
        collect(plan)


def test_a_job_refuses_code_that_changed_since_it_was_planned():
    Path("mine.py").write_text(MINE)
    plan = prepared(CONFIG | {"own_methods": {"a": {"class": "mine.Bare"}}, "methods": "a"})
    (job,) = plan.jobs
    Path("mine.py").write_text(MINE + "\nCHANGED = 1")
    with pytest.raises(mr.InputError, match="changed during the run"):
        perform(job, plan.store)


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", storage.FORMAT_VERSION + 1)
        Record({"labels": 1}, {}).save(Path("fold.npz"))
    with pytest.raises(mr.InputError, match="needs a newer mlreduce"):
        Record.load(Path("fold.npz"))


@pytest.mark.parametrize("stratified", [False, True])
def test_sweeps_never_see_the_first_test_fold(stratified):
    Y, protocol = generate("generated-dense").Y, replace(PROTOCOL, stratified=stratified)
    outer, (inner,) = split(Y, protocol, 0), split(Y, replace(protocol, split="inner"), 0)
    assert ((outer == TEST).sum(axis=0) == 1).all()
    np.testing.assert_array_equal(inner == UNUSED, outer[0] == TEST)
    dropped = split(Y, replace(protocol, drop_unlabelled=True), 0)[0] == UNUSED
    np.testing.assert_array_equal(dropped, ~Y.any(axis=1))


@pytest.mark.parametrize("name", ["acc2-br", "ig-br", "relieff-br", "ml-knn-paris"])
def test_no_test_row_influences_a_ranking_a_selection_or_an_imputed_value(name):
    data = generate("generated-dense")
    data.X[::7, 0] = np.nan
    roles = split(data.Y, PROTOCOL, 0)[0]
    point = Point.of(None, PROTOCOL, DECLARED[name], None)

    def learnt(changed):
        X, Y = data.X.copy(), data.Y.copy()
        X[changed], Y[changed] = 50 * X[changed] + 9, 1 - Y[changed]
        arrays = reduce_fold(point, Fold(0, replace(data, X=X, Y=Y), roles, 0, PROTOCOL)).arrays
        return arrays.get("history", arrays.get("feature_scores"))

    np.testing.assert_array_equal(learnt(roles == TEST), learnt([]))
    assert not np.array_equal(learnt(np.flatnonzero(roles == TRAIN)[:9]), learnt([]))
