"""ML-kNN on generated float32 embeddings.

Without arguments it times the exact search. `approximate` compares the two searches, and
`approximate --all` adds the exact one on 200,000 rows.
"""

import pickle
import resource
import sys
import time
import tracemalloc

import numpy as np
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_limits
from timing import print_ratios, seconds

import mlreduce as mr

FEATURES, TOPICS, LABELS, TEST_ROWS = 384, 200, 20, 5000


def embeddings(rows: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Overlapping topics in 32 dimensions, spread over all features, with noise.

    Labels follow a row's position and not only its topic, so missed neighbours cost F1.
    """
    world, random = np.random.default_rng(0), np.random.default_rng(seed)
    topics, spread = world.normal(size=(TOPICS, 32)), world.normal(size=(32, FEATURES))
    directions = world.normal(size=(32, LABELS))
    position = topics[random.integers(TOPICS, size=rows)] + 0.8 * random.normal(size=(rows, 32))
    X = random.standard_normal((rows, FEATURES), dtype=np.float32)
    X += position.astype(np.float32) @ (spread / 3).astype(np.float32)
    X /= np.linalg.norm(X, axis=1, keepdims=True)
    return X, position @ directions > 1.5 * np.linalg.norm(directions, axis=0)


def exact() -> None:
    X, Y = embeddings(20_000, 1)
    mr.MLkNN().fit(X[:600], Y[:600])  # compiles
    peer = NearestNeighbors(n_neighbors=10, algorithm="brute")
    times = seconds(lambda: mr.MLkNN().fit(X, Y)), seconds(lambda: peer.fit(X).kneighbors())
    print_ratios("ML-kNN's fit, against scikit-learn's brute force", {"20,000 × 384": times})
    tracemalloc.start()
    model = mr.MLkNN().fit(X, Y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"  the fit allocates at most {peak / X.nbytes:.2f}× the input's bytes")
    print(f"  the pickle is {len(pickle.dumps(model)) / X.nbytes:.2f}× the input's bytes")


def fold(kind: type, rows: int, neighbours: str, **settings: object) -> float:
    """Print the fit's time and the mean of the three F1s on new rows. Returns the time."""
    X, Y = embeddings(rows, 1)
    start = time.process_time()
    model = kind(neighbours=neighbours, **settings).fit(X, Y)
    spent = time.process_time() - start
    queries, truth = embeddings(TEST_ROWS, 2)
    f1 = np.mean(list(mr.metrics.f1_scores(truth, model.predict(queries)).values()))
    name = f"{kind.__name__}, {rows:,} rows, {neighbours}"
    print(f"  {name:<42} fit {spent:7.1f} s   mean F1 {f1:.4f}", flush=True)
    return spent


def approximate() -> None:
    X, Y = embeddings(4200, 1)
    for kind in (mr.MLkNN, mr.CompactMLkNN):
        kind(neighbours="approximate", metric="cosine").fit(X, Y).predict(X[:9])  # compiles
    print("\nApproximate neighbours")
    for neighbours in ("exact", "approximate"):
        fold(mr.CompactMLkNN, 20_000, neighbours, random_state=0)
    fold(mr.MLkNN, 20_000, "exact")
    small, large = (fold(mr.MLkNN, rows, "approximate") for rows in (20_000, 200_000))
    print(f"  ten times the rows: {large / small:.1f}× the time")
    print(f"  peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    if "--all" in sys.argv:
        fold(mr.MLkNN, 200_000, "exact")


if __name__ == "__main__":
    with threadpool_limits(1):
        approximate() if "approximate" in sys.argv else exact()
