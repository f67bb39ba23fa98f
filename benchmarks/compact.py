"""CompactMLkNN's fit against PARIS's, and its predictions and size against ML-kNN's."""

import pickle
from functools import partial

import numpy as np
from timing import dataset, print_ratios, seconds

import mlreduce as mr

if __name__ == "__main__":
    fits, predictions, sizes = {}, {}, {}
    for name in ("emotions", "enron", "bibtex", "Yahoo_Arts", "rcv1subset1", "OHSUMED-F"):
        data = dataset(name)
        test = np.arange(len(data.Y)) % 10 == 0
        train, queries = (data.X[~test], data.Y[~test]), data.X[test]
        compact, paris = mr.CompactMLkNN(random_state=0), mr.PARIS(random_state=0)
        for model in (compact, paris):
            model.fit(data.X[:300], data.Y[:300]).predict(queries)  # compiles
        fits[name] = seconds(partial(compact.fit, *train)), seconds(partial(paris.fit, *train))
        if len(data.Y) > 5000:
            full = mr.MLkNN(metric=compact.metric_).fit(*train)
            predictions[name] = (
                seconds(partial(compact.predict, queries), 7),
                seconds(partial(full.predict, queries), 7),
            )
            sizes[name] = len(pickle.dumps(compact)) / len(pickle.dumps(full))
    print_ratios("Compact fit, against ML-kNN(PARIS) at 10,000 evaluations", fits)
    print_ratios("Compact predictions, against ML-kNN with the same distance", predictions)
    print("\nPickled size, as a share of ML-kNN's")
    for name, share in sizes.items():
        print(f"  {name:<18} {share:.3f}")
