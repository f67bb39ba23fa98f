"""Makes texts/ and estimators.pickle.gz. Run it with commit 3a5cc04 and tests/ on the path."""

import gzip
import json
import pickle
from pathlib import Path

import joblib
import numpy as np
from released.estimators_make import X, Y, answers

import mlreduce as mr

HERE = Path(__file__).parent
ESTIMATORS, TEXTS = HERE / "estimators.pickle.gz", HERE / "texts"
# Some of these are words that a later rule cuts otherwise.
_WORDS = {
    "bread": ["sourdough", "rise", "oven", "İzmir", "a"],
    "fish": ["salmon", "trout", "C++", "今天下雨了", "it's"],
    "tea": ["kettle", "leaves", "पानी", "❤️", "snake_case"],
}


def _posts(count, first):
    tags = list(_WORDS)
    for row in range(first, first + count):
        chosen = sorted({tags[row % 3], tags[row * row % 7 % 3]})
        words = [_WORDS[tag][(row + step * step) % 5] for tag in chosen for step in range(3)]
        yield f"{' '.join(words)} id{row}", ";".join(chosen)


def write_texts():
    lines = ["title,tags", *map(",".join, _posts(60, 0))]
    (TEXTS / "posts.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    lines = ["title", *(text for text, _ in _posts(12, 100))]
    (TEXTS / "new.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    train = mr.load(TEXTS / "posts.csv", tags="tags", text=["title"])
    model = mr.DistilledClassifier(size=0.1, random_state=0).fit(train.X, train.Y_frame)
    joblib.dump((model, train.take(rows=[])), TEXTS / "tagger.joblib")
    mr.save(train, TEXTS / "posts.npz")
    new = mr.load(TEXTS / "new.csv", like=train).X
    expected = {
        "feature_names": list(train.feature_names),
        "new": (new if isinstance(new, np.ndarray) else new.toarray()).astype(int).tolist(),
        "tags": model.predict_tags(new),
        "confidences": model.predict_proba(new).tolist(),
    }
    (TEXTS / "answers.json").write_text(json.dumps(expected) + "\n", encoding="utf-8")


def fitted():
    plain = "BRkNN LinearClassifier IBLRML CalibratedLabelRanking BRENN BRCNN LPCNN MLTL MLUL"
    prototypes = "KMeansPrototypes MChen MRSP1 MRSP3 MRHC"
    models = {name: getattr(mr, name)() for name in f"{plain} {prototypes}".split()}
    for parts in ("both", "rows", "weights"):
        models[f"distilled {parts}"] = mr.DistilledClassifier()
        if parts != "both":
            models[f"distilled {parts}"].set_params(parts=parts)
    models |= {name: mr.FeatureRanker(name, keep=0.5) for name in ("chi2", "ppt-mi", "scls")}
    models["rows before trees"] = mr.RUS(mr.BinaryRelevance())
    models["PARIS"] = mr.PARIS(max_evaluations=60)
    models["MLkNN"] = mr.MLkNN(3, include_self=True)
    resampled = {name: getattr(mr, name)() for name in ("RandomSelection", "CompactMLkNN", "MChen")}
    for model in (*models.values(), *resampled.values()):
        if "random_state" in model.get_params():
            model.set_params(random_state=0)
    for model in resampled.values():
        model.fit_resample(X, Y)
    models = {name: model.fit(X, Y) for name, model in models.items()}
    return models | {f"{name} after fit_resample": model for name, model in resampled.items()}


if __name__ == "__main__":
    write_texts()
    # Each is pickled before it answers, since answering may finish its training.
    saved = {name: (pickle.dumps(model), answers(model)) for name, model in fitted().items()}
    ESTIMATORS.write_bytes(gzip.compress(pickle.dumps(saved), mtime=0))
