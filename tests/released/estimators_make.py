"""Makes estimators.pickle.gz. Run it with version 0.1.0 (commit 466a4cc) on the path.

The file maps a name to a pickled estimator and to its answers on `QUERIES`.
"""

import gzip
import pickle
from pathlib import Path

import numpy as np
from sklearn.svm import LinearSVC

import mlreduce as mr

FILE = Path(__file__).with_name("estimators.pickle.gz")
# Arithmetic and no random draws, so that no library's version changes the data.
_CELLS = np.arange(1, 61)[:, None] * np.sqrt([2, 3, 5, 7, 11, 13]) % 1
_X = _CELLS.round(2) * (np.array([1, 1, 1, 0.5, 0.15, 0.15]) > _CELLS[::-1, ::-1]) + [
    3,
    0,
    0,
    0,
    0,
    0,
]
X, Y, QUERIES = _X[:45], (_CELLS[:45, :3] > [0.4, 0.6, 0.8]).astype(int), _X[30:]


def answers(estimator):
    methods = ("transform",) if hasattr(estimator, "transform") else ("predict", "predict_proba")
    return {method: getattr(estimator, method)(QUERIES).tolist() for method in methods}


def fitted():
    seed = {"random_state": 0}
    search = {"max_evaluations": 60, **seed}
    plain = "MLkNN TunedMLkNN BinaryRelevance ClassifierChain LabelPowerset MLARAM HDLSSm HDLSBo"
    models = {name: getattr(mr, name)() for name in f"{plain} MLeNN EditedKNN".split()}
    for name in ("RAkELd", "RAkELo", "RUS", "RandomSelection", "CompactMLkNN"):
        models[name] = getattr(mr, name)(**seed)
    for name in ("PARIS", "InstanceSelection", "COOP"):
        models[name] = getattr(mr, name)(**search)
    models |= {
        "FeatureRanker": mr.FeatureRanker(percent=50),
        "local tfidf": mr.MLkNN(3, local_k=True, metric="tfidf"),
        "PARIS on trees": mr.PARIS(mr.BinaryRelevance(), **search),
        "chain of margins": mr.ClassifierChain(LinearSVC(**seed)),
    }
    models = {name: model.fit(X, Y) for name, model in models.items()}
    models["C45"] = mr.C45().fit(X, Y[:, 0] + Y[:, 1])
    models["one label as a vector"] = mr.MLkNN().fit(X, Y[:, 0])
    return models


if __name__ == "__main__":
    saved = {name: (pickle.dumps(model), answers(model)) for name, model in fitted().items()}
    saved["unfitted"] = pickle.dumps([mr.RUS(), mr.MLkNN(), mr.CompactMLkNN(), mr.FeatureRanker()])
    FILE.write_bytes(gzip.compress(pickle.dumps(saved), mtime=0))
