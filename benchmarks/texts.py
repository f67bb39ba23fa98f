"""Time and peak memory of the example in docs/texts.md, each block in a process of its own.

Run: python benchmarks/texts.py [texts]
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

from mlreduce.paths import PROJECT

WORDS, TAGS, WORDS_A_TAG = 30_000, 200, 40


def posts(count: int, seed: int) -> pd.DataFrame:
    """One to three tags a post. Each adds three words of its own to eight common ones."""
    rng = np.random.default_rng(seed)
    rows = []
    for _ in range(count):
        tags = np.unique((TAGS * rng.random(rng.integers(1, 4)) ** 2).astype(int))
        own = WORDS - WORDS_A_TAG * tags[:, None] - rng.integers(WORDS_A_TAG, size=(len(tags), 3))
        words = [*own.ravel(), *(WORDS ** rng.random(8)).astype(int)]
        rows.append((" ".join(f"w{word}" for word in words), ";".join(f"t{tag}" for tag in tags)))
    return pd.DataFrame(rows, columns=["title", "tags"])


def main(count: int) -> None:
    manual = (PROJECT / "docs" / "texts.md").read_text(encoding="utf-8")
    train, tag = re.findall(r"```python\n(.*?)```", manual, re.S)
    with tempfile.TemporaryDirectory() as folder:
        posts(count, 0).to_csv(Path(folder, "posts.csv"), index=False)
        new = posts(count // 10, 1)
        new[["title"]].to_csv(Path(folder, "new.csv"), index=False)
        tag += "joblib.dump(tags, 'tags.joblib')"
        for step, code in (("train", train), ("tag", tag)):
            process = subprocess.Popen([sys.executable, "-c", code], cwd=folder)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"{step} failed")
            seconds = usage.ru_utime + usage.ru_stime
            print(f"{step}: {seconds:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB")
        found = joblib.load(Path(folder, "tags.joblib"))
        right = np.mean(
            [set(a) == set(b.split(";")) for a, b in zip(found, new["tags"], strict=True)]
        )
        size = Path(folder, "tagger.joblib").stat().st_size
        print(f"model: {size / 2**20:.0f} MB; texts with exactly the right tags: {right:.0%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
