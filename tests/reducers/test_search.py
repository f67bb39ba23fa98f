import gc
import queue
import signal
import threading

import numpy as np
import plain
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mlreduce as mr
from mlreduce.kernels.bits import CAPACITY, empty_sets, pack, unpack
from mlreduce.kernels.draws import new_state
from mlreduce.reducers.paris.blocks import block_fitness
from mlreduce.reducers.paris.chc import Fitness, Population, Stopped, evolve
from mlreduce.reducers.paris.chromosomes import (
    draw,
    half_uniform_crossover,
    hamming,
    selected_cells,
    undersampling,
    uniform,
)
from mlreduce.reducers.rows.coop import most_voted
from mlreduce.validation import canonical

X, Y = plain.problem(0, 200, labels=5)
CLASSIFIERS = [mr.MLkNN(), mr.MLkNN(local_k=True), mr.BinaryRelevance(), mr.ClassifierChain()]
seeds = st.integers(0, 10**6)


class Plain(Fitness):
    """Any function of a chromosome, with the generations run from Python."""

    def __init__(self, function):
        self.of = function


def crossed(a, b, state):
    children = empty_sets(2, a.shape[1])
    half_uniform_crossover(pack(a), pack(b), *children, np.empty(a.shape[1], np.int64), state)
    return [unpack(child, len(a)) for child in children]


@given(seed=seeds, rows=st.integers(1, 1024), density=st.floats(0, 1))
def test_crossover_swaps_exactly_half_of_the_differences(seed, rows, density):
    a, b = np.random.default_rng(seed).random((2, rows, 3)) < density
    first, second = crossed(a, b, new_state(seed))
    assert (first != a).sum() == (a != b).sum() // 2
    np.testing.assert_array_equal(first + 0 + second, a + 0 + b)


@given(seed=seeds, columns=st.integers(1, 14), density=st.floats(0, 1))
def test_cells_and_differences_are_counted(seed, columns, density):
    a, b = np.random.default_rng(seed).random((2, CAPACITY, columns)) < density
    assert selected_cells(pack(a)) == a.sum()
    assert hamming(pack(a), pack(b)) == (a != b).sum()


def test_crossover_favours_no_cell():
    a, state = np.zeros((130, 2), dtype=bool), new_state(0)
    b = np.arange(260).reshape(a.shape) % 29 == 0
    swapped = np.mean([crossed(a, b, state)[0] for _ in range(3000)], axis=0)
    np.testing.assert_allclose(swapped[b], 4 / 9, atol=0.03)


def test_initial_chromosomes_have_the_stated_densities():
    truth = np.arange(1000)[:, None] < np.array([100, 900, 0, 1000])
    state, drawn = new_state(0), empty_sets(200, 4)
    for chromosome in drawn:
        draw(undersampling(truth, 0.8), state, chromosome)
    kept = np.mean([unpack(chromosome, 1000) for chromosome in drawn], axis=0)
    np.testing.assert_allclose((kept * truth).sum(axis=0), [80, 80, 0, 800], atol=3)
    np.testing.assert_allclose((kept * ~truth).sum(axis=0), [80, 80, 0, 0], atol=3)
    draw(uniform(1000, 4, 1), state, drawn[0])
    assert unpack(drawn[0], CAPACITY).sum() == 4000


@pytest.mark.parametrize("budget", [1, 49, 50, 51, 3001])
@pytest.mark.parametrize("rows", [2, 500])
def test_chc_spends_its_budget_exactly_and_returns_the_best(budget, rows):
    seen = []

    def ones(chromosome):
        seen.append(int(np.bitwise_count(chromosome).sum()))
        return seen[-1]

    outcome = evolve(Plain(ones), uniform(rows, 2, 0.05), 50, budget, 0)
    assert len(seen) == budget
    assert np.bitwise_count(outcome.chromosome).sum() == max(seen) == outcome.history[-1]
    if budget > 3000 and rows == 500:
        assert max(seen) > 3 * max(seen[:50]), "sparse chromosomes must mate"


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("budget", [1, 51, 777])
def test_quick_generations_equal_those_that_score_every_child_alone(classifier, budget):
    fitness = block_fitness(classifier, canonical(X), Y, 0.5)(np.arange(len(Y)))
    start = uniform(*Y.shape, 0.3)
    compiled, stepped = (evolve(f, start, 6, budget, 0) for f in (fitness, Plain(fitness.of)))
    np.testing.assert_array_equal(compiled.history, stepped.history)
    np.testing.assert_array_equal(compiled.chromosome, stepped.chromosome)


@pytest.mark.parametrize("local_k", [False, True])
def test_threads_reach_the_final_model_and_change_no_confidence(local_k):
    one, three = (
        mr.PARIS(mr.MLkNN(local_k=local_k), max_evaluations=60, random_state=0, n_jobs=n).fit(X, Y)
        for n in (1, 3)
    )
    assert three.estimator_.n_jobs == 3
    for queries in (X, X[:2]):
        np.testing.assert_array_equal(one.predict_proba(queries), three.predict_proba(queries))


@pytest.mark.parametrize("kind", [mr.InstanceSelection, mr.COOP])
def test_threads_reach_the_final_model_of_a_row_search(kind):
    assert kind(max_evaluations=9, n_jobs=2).fit(X, Y).estimator_.n_jobs == 2


@pytest.mark.parametrize(
    "setting", [{"alpha": -1}, {"p": 0}, {"block_size": 2000}, {"n_selectors": 2}, {"recombine": 1}]
)
def test_settings_are_checked_without_data(setting):
    mr.COOP().check_settings()
    with pytest.raises(ValueError, match=f"^{next(iter(setting))} must"):
        mr.COOP(**setting).check_settings()


def test_parents_win_ties():
    population = Population(uniform(100, 1, 0.5), 6, 0)
    parents = population.propose(99)
    population.accept(parents, np.ones(6))
    children = population.propose(99)
    population.accept(children, np.ones(len(children)))
    assert len(children) > 0
    assert set(population.slots[:6]) == set(parents)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("search", ["chc", "per-label"])
def test_evolution_helps_and_reports_the_true_fitness(classifier, search):
    paris = mr.PARIS(classifier, max_evaluations=400, search=search, random_state=0).fit(X, Y)
    fitness = block_fitness(classifier, canonical(X), Y, 0.5)(np.arange(len(Y)))
    assert paris.fitness_ == pytest.approx(fitness.of(pack(paris.selection_)))
    assert paris.fitness_ > paris.history_[49 if search == "chc" else 0]
    assert paris.n_evaluations_ == 400
    assert paris.reduction_ == pytest.approx(1 - paris.selection_.mean())
    assert paris.row_reduction_ == pytest.approx((~paris.selection_.any(axis=1)).mean())
    np.testing.assert_array_equal(
        paris.predict(X), classifier.fit(X, Y, selection=paris.selection_).predict(X)
    )


@pytest.mark.parametrize("kind", [mr.InstanceSelection, mr.COOP])
def test_row_searches_report_the_true_fitness(kind):
    model = kind(max_evaluations=900, random_state=0).fit(X, Y)
    predicted = plain.mlknn(X, Y, model.selection_, counts="selected") > 0.5
    quality = sum(mr.metrics.f1_scores(Y, predicted).values())
    assert model.fitness_ == pytest.approx(quality + model.row_reduction_)
    assert model.fitness_ > model.history_[99]
    assert model.n_evaluations_ == 900


@pytest.mark.parametrize("kind", [mr.PARIS, mr.InstanceSelection, mr.COOP])
def test_the_seed_and_not_the_threads_decides(kind):
    def selection(**options):
        return kind(max_evaluations=200, block_size=45, **options).fit(X, Y).selection_

    np.testing.assert_array_equal(selection(random_state=0), selection(random_state=0, n_jobs=2))
    assert (selection(random_state=0) != selection(random_state=1)).any()


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize(
    ("kind", "options"),
    [
        (mr.PARIS, {}),
        (mr.PARIS, {"estimator": mr.ClassifierChain()}),
        (mr.PARIS, {"estimator": mr.MLkNN(local_k=True), "search": "per-label"}),
        (mr.COOP, {}),
    ],
)
def test_ctrl_c_ends_the_search_of_every_block(kind, options, n_jobs):
    started, endings = threading.Semaphore(0), queue.SimpleQueue()

    class Spy(kind):
        def _search(self, fitness, seed):
            try:
                started.release()
                endings.put(super()._search(fitness, seed))
            except BaseException as error:
                endings.put(error)
                raise

    def press_ctrl_c():
        for _ in range(n_jobs):
            started.acquire()
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    kind(max_evaluations=200, **options).fit(X, Y)  # compiles
    gc.collect()  # Python drops a Ctrl-C that lands in the finaliser of an earlier test's pool.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press_ctrl_c, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        Spy(max_evaluations=10**6, block_size=50, n_jobs=n_jobs, **options).fit(X, Y)
    signal.signal(signal.SIGINT, usual)
    for _ in range(n_jobs):
        assert isinstance(endings.get(), KeyboardInterrupt if n_jobs == 1 else Stopped)
    assert endings.empty()


def test_blocks_are_equal_and_cover_every_row():
    sizes = []

    class Spy(mr.PARIS):
        def _search(self, fitness, seed):
            sizes.append(len(fitness.Y))
            return super()._search(fitness, seed)

    assert Spy(block_size=90, init="uniform", p=1, max_evaluations=1).fit(X, Y).selection_.all()
    assert sizes == [67, 67, 66]


@given(seed=seeds, keep=st.integers(1, 90))
def test_coop_keeps_the_most_voted_rows(seed, keep):
    random = np.random.default_rng(seed)
    masks, choices = random.random((5, 90, 3)) < 0.3, random.integers(3, size=5)
    order, out = random.permutation(90), empty_sets(1)
    selectors = np.array([pack(label) for label in masks])
    most_voted(selectors, choices, keep, order, np.zeros((1, CAPACITY), np.int16), out)
    votes = masks[np.arange(5), :, choices].sum(axis=0)
    expected = order[np.argsort(-votes[order], kind="stable")[:keep]]
    assert set(np.flatnonzero(unpack(out, 90))) == set(expected)


def test_a_classifier_without_a_selection_is_refused():
    with pytest.raises(ValueError, match="takes no selection"):
        mr.PARIS(mr.BRkNN()).fit(X, Y)
