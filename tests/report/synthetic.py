"""Seeded folders of made-up scores, in which each method has a known lead."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from mlreduce.metrics import METRICS
from mlreduce.papers.acc2 import sets as acc2
from mlreduce.papers.paris.sets import PARIS_FORMS
from mlreduce.report.printed import printed_study
from mlreduce.report.study import COLUMNS, load_study
from mlreduce.results import storage
from mlreduce.results.tables import REQUIRED

# id: label, role, budget, lead in every F1, reduction
METHODS = {
    "ml-knn": ("ML-kNN", "paper", None, 0, 0),
    "ml-knn-paris": ("ML-kNN(PARIS)", "paper", 5000, 0.08, 0.9),
    "ml-knn-paris-lk": ("ML-kNN(PARIS+LK)", "paper", 500, 0.03, 0.86),
    "ml-knn-is": ("ML-kNN(IS)", "paper", 5000, -0.02, 0.8),
    "coop": ("COOP (reconstruction)", "paper", 5000, -0.03, 0.7),
    "hdlsbo": ("HDLSBo", "paper", None, -0.04, 0.4),
    "rus": ("RUS", "paper", None, -0.01, 0.1),
    "br": ("BR", "paper", None, 0.04, 0),
    "br-paris": ("BR(PARIS)", "paper", 250, 0.07, 0.88),
    "cc": ("CC", "paper", None, 0.05, 0),
    "cc-paris": ("CC(PARIS)", "paper", 250, 0.01, 0.88),
    "lp": ("LP", "paper", None, 0.01, 0),
    "rakel-d": ("RAkELd", "paper", None, 0.03, 0),
    "rakel-o": ("RAkELo", "paper", None, 0.04, 0),
    "mlaram": ("MLARAM", "paper", None, 0.02, 0),
    "hdlssm": ("HDLSSm", "editing", None, 0, 0.2),
    "mlenn": ("MLeNN", "editing", None, 0, 0.02),
    "edited-knn": ("Edited kNN", "editing", None, 0, 0.03),
    "ml-knn-tuned": ("ML-kNN(tuned threshold)", "control", None, 0.09, 0),
    "ml-knn-paris-initial": ("PARIS, no evolution", "control", 1, 0.04, 0.88),
    "ml-knn-random": ("ML-kNN(random rows)", "control", None, -0.05, 0.8),
    "ml-knn-paris-selected": ("PARIS, selected counts", "control", 5000, -0.05, 0.9),
    "ml-knn-is-all": ("IS, all counts", "control", 5000, 0.02, 0.8),
    "ml-knn-skmultilearn": ("ML-kNN(scikit-multilearn)", "control", None, 0, 0),
    "linear": ("Linear", "baseline", None, 0.2, 0),
    "compact-ml-knn": ("Compact ML-kNN", "beyond", None, 0.15, 0.75),
    "compact-random": ("Compact, random rows", "beyond", None, 0.13, 0.75),
    "compact-euclidean": ("Compact, Euclidean", "beyond", None, 0.09, 0.75),
    "compact-untuned": ("Compact, no thresholds", "beyond", None, 0.07, 0.75),
    "compact-all-rows": ("Compact, all rows", "beyond", None, 0.16, 0),
    "ml-knn-paris-auto": ("PARIS, chosen distance", "beyond", 5000, 0.12, 0.9),
    "ml-knn-paris-lk-per-label": ("PARIS+LK, per label", "beyond", 500, 0.04, 0.86),
    "br-paris-per-label": ("BR(PARIS), per label", "beyond", 250, 0.07, 0.88),
}
SMALL_ONLY = ("-selected", "-is-all", "-skmultilearn", "-per-label")
RANKERS = acc2.PRINTED_RANKERS | {
    "random-ranking": "Random ranking",
    "all-features": "All features",
}
RANKER_LEADS = {"acc2-br": 0.03, "acc2-lp": -0.03, "random-ranking": -0.06}
COOP_NOTE = "A reconstruction from a short description."
SHAPES = printed_study().datasets
DATASETS = [*acc2.DATASETS]
DATASETS += [name for name in SHAPES["dataset"] if name not in DATASETS][:34]
FOLDS = 3
OTHER_METRICS = [name for name in METRICS if not name.startswith("f1")]
CURVES = {
    "p-undersampling": (["ml-knn-paris"], [0.1, 0.3, 0.5, 0.7, 0.9]),
    "p-uniform": (["ml-knn-paris"], [0.1, 0.3, 0.5, 0.7, 0.9]),
    "alpha": (["ml-knn-paris"], [0, 0.2, 0.5, 1]),
    "k": (["ml-knn-paris"], [1, 3, 5, 7, 10, 25, 50, 100]),
    "budget": ([*PARIS_FORMS, "ml-knn-is", "coop"], [50, 250, 500, 2000, 10000]),
    "long-search": (["ml-knn-paris"], [250, 2000, 10000]),
    "keep": (["compact-ml-knn", "compact-random"], [0.05, 0.1, 0.25, 0.5, 1]),
}


def _scores(rng, level, method):
    _, _, budget, lead, reduction = method
    f1s = level + lead + np.array([0, -0.1, 0.02]) + rng.normal(0, 0.012, 3)
    removed = reduction * rng.uniform(0.9, 1.05)
    good = level + lead + rng.normal(0, 0.012, len(OTHER_METRICS))
    others = np.where([METRICS[name].higher_is_better for name in OTHER_METRICS], good, 1 - good)
    seconds = rng.uniform(0.1, 30)
    costs = [0.9 * seconds, 0.1 * seconds, 1e6 * (1 - removed)]
    return [*f1s, removed, removed, budget or 0, seconds, *others, *costs]


def _frames(rng, datasets, methods, curves, holdouts):
    rows = {name: [] for name in REQUIRED}
    shapes = SHAPES.set_index("dataset")
    for number, dataset in enumerate(datasets):
        level, small = rng.uniform(0.25, 0.7), number < 8
        shape = shapes.loc[dataset if dataset in shapes.index else shapes.index[number + 5]]
        size = int(shape["instances"])
        described = {**shape, "dataset": dataset, "positives": size, "unlabelled_rows": 0}
        rows["datasets"].append([described.get(column) for column in COLUMNS["datasets"]])
        positives = np.round(size * 10 ** rng.uniform(-3.5, -0.3, 12))
        rows["labels"] += [[dataset, label, count] for label, count in enumerate(positives)]
        for (method, entry), fold in product(methods.items(), range(FOLDS)):
            if small or not method.endswith(SMALL_ONLY):
                rows["scores"].append([dataset, method, fold, *_scores(rng, level, entry)])
        for curve in curves:
            swept, values = CURVES[curve]
            for method, value, fold in product(swept, values, range(2)):
                if small and method in methods:
                    scores = _scores(rng, level, methods[method])
                    rows["curves"].append([dataset, curve, method, value, fold, *scores])
        for method, (_, _, budget, lead, reduction) in methods.items():
            for step in np.unique(np.geomspace(1, budget, 12).round()) if budget else ():
                rows["fitness"].append([dataset, method, step, 1 + 3 * lead + np.log(step) / 20])
            if method in ("ml-knn-paris", "ml-knn-paris-initial", "br-paris", "ml-knn-is"):
                for label, count in enumerate(positives):
                    kept = rng.binomial([int(count), size - int(count)], [0.7, 1 - reduction])
                    rows["selections"].append([dataset, method, label, count, size - count, *kept])
        for protocol in ["cv"] * (number < 11) + ["holdout"] * (number < holdouts):
            for ranker, fold in product(RANKERS, range(FOLDS)):
                for percent in [100] if ranker == "all-features" else range(10, 90, 10):
                    good = level + RANKER_LEADS.get(ranker, 0) + rng.normal(percent / 1e3, 0.01, 5)
                    metrics = [(1 - good[0]) / 10, *good[1:4], 1 - good[4]]
                    rows["ranking_scores"].append(
                        [dataset, ranker, protocol, fold, percent, *metrics]
                    )
    # The rankers have only the columns that every format has.
    columns = COLUMNS | {"ranking_scores": REQUIRED["ranking_scores"]}
    return {name: pd.DataFrame(rows[name], columns=columns[name]) for name in rows}


def write_scores(
    folder,
    datasets=DATASETS,
    methods=METHODS,
    generated=False,
    holes=0.0,
    seed=0,
    curves=CURVES,
    holdouts=3,
):
    """Write a folder of scores and load it. `holes` is the share of jobs left out.

    A third as many columns of the other jobs are then empty.
    """
    rng = np.random.default_rng(seed)
    frames = _frames(rng, datasets, methods, curves, holdouts)
    unfinished, counts = [], {}
    folder.mkdir(parents=True, exist_ok=True)
    for name, frame in frames.items():
        if name in ("scores", "ranking_scores", "curves") and len(frame):
            jobs = frame.groupby(["dataset", "method"])
            lost = rng.random(jobs.ngroups) < holes
            unfinished += [
                {"table": name, "dataset": dataset, "method": method}
                for dataset, method in jobs.size().index[lost]
            ]
            measures = frame.columns[frame.columns.get_loc("fold") + 1 :].difference(["percent"])
            blank = np.random.default_rng(seed).random((jobs.ngroups, len(measures))) < holes / 3
            frame[measures] = frame[measures].mask(blank[jobs.ngroup()])
            frame = frame[~lost[jobs.ngroup()]]
        frame.to_csv(folder / f"{name}.csv", index=False)
        counts[f"{name}.csv"] = len(frame)
    facts = {
        "study": "synthetic",
        "generated": generated,
        "rows": counts,
        "datasets": [*datasets, "yeast-2"],
        "missing_datasets": {"yeast-2": "The download failed."},
        "unfinished": unfinished,
        "methods": {
            method: {"label": label, "role": role, "budget": budget, "settings": {"k": 10}}
            | {"note": COOP_NOTE if method == "coop" else ""}
            for method, (label, role, budget, *_) in methods.items()
        },
        "rankers": {
            ranker: {"label": label, "role": "paper" if ranker in acc2.RANKERS else "control"}
            for ranker, label in RANKERS.items()
        },
        "development_datasets": list(datasets[: len(datasets) // 4]),
        "config": {"folds": FOLDS, "datasets": list(datasets)},
        "provenance": {
            "commit": "0" * 40,
            "versions": {"numpy": np.__version__},
            "machine": "two cores",
            "checksums": {dataset: {"data.arff": "f" * 64} for dataset in datasets},
            "seconds": 5000.0,
        },
    }
    storage.save_json(folder / "study.json", "study", facts)
    return load_study(folder)


def only(*ids):
    return {method: METHODS[method] for method in ids}


def configured(study, **config):
    return replace(study, facts=study.facts | {"config": study.facts["config"] | config})


def holed(frame, where, *columns):
    """The frame with holes in those columns of the rows that a query selects."""
    return frame.assign(**{column: frame[column].mask(frame.eval(where)) for column in columns})


# Arguments of `write_scores`, for studies that lack much.
STUDIES = {
    "nothing": {"datasets": [], "methods": {}},
    "one method": {"datasets": DATASETS[:3], "methods": only("ml-knn-paris")},
    "one dataset": {"datasets": ["flags"], "curves": ["alpha", "budget", "keep"]},
    "two methods": {"datasets": DATASETS[:2], "methods": only("ml-knn", "ml-knn-paris")},
    "holes": {"datasets": DATASETS[:9], "holes": 0.15},
    "mostly holes": {"datasets": DATASETS[:4], "holes": 0.7, "curves": ["alpha", "budget", "keep"]},
}
