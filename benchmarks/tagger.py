"""The tagger beside quantised fastText, an L1 SVM and the unreduced linear model.

Needs `pip install fasttext-numpy2-wheel`. The peers' strengths and thresholds are chosen on the
last tenth of the training part. Macro-F1 is over the tags that the test part has.
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import fasttext
import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import MultiLabelBinarizer, normalize
from sklearn.svm import LinearSVC
from timing import is_test, seconds, texts

import mlreduce as mr
from mlreduce.words import words

BUDGETS = {"goemotions": 20_000, "cooking": 25_000, "xed-fi": 20_000}


@dataclass
class Part:
    texts: list[str]
    Y: np.ndarray

    def split(self) -> tuple["Part", "Part"]:
        cut = len(self.texts) * 9 // 10
        return Part(self.texts[:cut], self.Y[:cut]), Part(self.texts[cut:], self.Y[cut:])

    def f1s(self, given: np.ndarray) -> tuple[float, float]:
        seen = self.Y.any(axis=0)
        macro = mr.metrics.f1_scores(self.Y[:, seen], given[:, seen])["f1_macro"]
        return mr.metrics.f1_scores(self.Y, given)["f1_micro"], macro

    def best_cut(self, scores: np.ndarray, cuts: np.ndarray) -> tuple[float, float]:
        return max((sum(self.f1s(scores > cut)), cut) for cut in cuts)

    def show(self, title: str, given: np.ndarray, size: int | None = None) -> None:
        micro, macro = self.f1s(given)
        shipped = f"{size:>9,} bytes" if size else ""
        print(f"  {title:<20} micro {micro:.3f}  macro {macro:.3f}  {shipped}", flush=True)


def l1_svm(train: Part, test: Part) -> None:
    counter = CountVectorizer(analyzer=words, binary=True, min_df=2).fit(train.texts)

    def fitted(part: Part, C: float) -> np.ndarray:
        X, weights = normalize(counter.transform(part.texts)), []
        for y in part.Y.T:
            svm = y.any() and LinearSVC(penalty="l1", C=C, tol=0.01, random_state=0).fit(X, y)
            weights.append(
                np.append(svm.coef_, svm.intercept_) if svm else -np.ones(X.shape[1] + 1)
            )
        return np.round(weights, 2)

    def margins(weights: np.ndarray, part: Part) -> np.ndarray:
        return normalize(counter.transform(part.texts)) @ weights[:, :-1].T + weights[:, -1]

    (first, last), cuts = train.split(), np.linspace(-0.9, 0, 10)
    _, cut, C = max((*last.best_cut(margins(fitted(first, C), last), cuts), C) for C in (0.3, 1))
    weights, names = fitted(train, C), [*counter.get_feature_names_out(), ""]
    rows = [{names[at]: row[at] for at in np.flatnonzero(row)} for row in weights]
    test.show(
        "L1 SVM, gzipped JSON",
        margins(weights, test) > cut,
        len(gzip.compress(json.dumps(rows).encode())),
    )


def fast_text(train: Part, test: Part, folder: Path) -> Callable[[str], object]:
    def fitted(part: Part, rate: float, epochs: int) -> fasttext.FastText._FastText:
        labels = (" ".join(f"__label__{at}" for at in np.flatnonzero(row)) for row in part.Y)
        lines = (
            f"{tags} {' '.join(words(t))}\n" for tags, t in zip(labels, part.texts, strict=True)
        )
        (source := folder / "train.txt").write_text("".join(lines), encoding="utf-8")
        settings = {"epoch": epochs, "lr": rate, "dim": 50, "loss": "ova", "minCount": 2}
        # Each thread draws a tenth of the initial weights, so fewer leave some undefined.
        model = fasttext.train_supervised(str(source), thread=12, verbose=0, **settings)
        model.quantize(qnorm=True, thread=1, verbose=0)
        return model

    def chances(model: fasttext.FastText._FastText, part: Part) -> np.ndarray:
        found = np.zeros(part.Y.shape)
        answers = model.predict(
            [" ".join(words(text)) for text in part.texts], k=-1, threshold=0.01
        )
        for row, labels, values in zip(found, *answers, strict=True):
            row[[int(label.removeprefix("__label__")) for label in labels]] = values
        return found

    (first, last), cuts, tried = train.split(), np.linspace(0.05, 0.5, 10), {}
    for schedule in ((0.1, 50), (0.2, 30)) if train.Y.shape[1] > 99 else ((0.1, 5), (0.1, 12)):
        # At a high rate, its training may diverge.
        with suppress(RuntimeError):
            tried[schedule] = last.best_cut(chances(fitted(first, *schedule), last), cuts)
    best = max(tried, key=tried.__getitem__)
    cut, model = tried[best][1], fitted(train, *best)
    model.save_model(str(folder / "model.ftz"))
    test.show(
        "fastText, quantised", chances(model, test) > cut, (folder / "model.ftz").stat().st_size
    )
    # It is timed without the cutting into words that its scores profit from.
    return lambda text: model.predict(text.lower(), k=-1, threshold=cut)


def cold_seconds(code: str, folder: Path) -> float:
    times = []
    for _ in range(9):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def compare(name: str, folder: Path) -> None:
    frame, coder = texts(name), MultiLabelBinarizer()
    Y, tested = coder.fit_transform(frame["tags"]) == 1, is_test(name, len(frame))
    # GoEmotions' second part was for development.
    trained = ~tested & (np.arange(len(frame)) < 43_410)
    train, test = (Part(frame["text"][rows].tolist(), Y[rows]) for rows in (trained, tested))
    print(name)
    tagger = mr.Tagger(BUDGETS[name], random_state=0).fit(train.texts, frame["tags"][trained])
    test.show("tagger", coder.transform(tagger.predict(test.texts)), tagger.n_bytes_)
    counter = CountVectorizer(analyzer=words).fit(train.texts)
    linear = mr.LinearClassifier(random_state=0).fit(counter.transform(train.texts), train.Y)
    test.show("linear, unreduced", linear.predict(sparse.csr_array(counter.transform(test.texts))))
    l1_svm(train, test)
    peer = fast_text(train, test, folder)

    scores = map(tagger.scores, test.texts)
    chances = np.array([[row.get(tag, 0) for tag in coder.classes_] for row in scores])
    for level in (0.9, 0.7):
        if (sure := chances > level).any():
            said, right = chances[sure].mean(), test.Y[sure].mean()
            print(f"  {sure.sum()} probabilities above {level}: mean {said:.3f}, right {right:.3f}")
    try:
        precise = mr.Tagger(BUDGETS[name], 0.9, 0).fit(train.texts, frame["tags"][trained])
        given = coder.transform(precise.predict(test.texts)) == 1
        right, recall = test.Y[given].mean(), given[test.Y].mean()
        print(f"  precision=0.9: precision {right:.3f}, recall {recall:.3f}")
    except ValueError as error:
        print(f"  precision=0.9: {error}")

    tagger.export(folder)
    ours, theirs = (seconds(lambda f=f: list(map(f, test.texts)), 7) for f in (tagger.tag, peer))
    print(f"  a text: {1e6 * ours / len(test.texts):.0f} µs, {ours / theirs:.2f}× fastText's time")
    ours = cold_seconds("import tagger; tagger.Tagger.load('model.tagger').tag('hi')", folder)
    theirs = cold_seconds("import fasttext; fasttext.load_model('model.ftz').predict('hi')", folder)
    print(f"  a cold process: {1e3 * ours:.0f} ms, {ours / theirs:.2f}× fastText's", flush=True)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "Liblinear failed to converge")
    for name in sys.argv[1:] or BUDGETS:
        with tempfile.TemporaryDirectory() as scratch:
            compare(name, Path(scratch))
