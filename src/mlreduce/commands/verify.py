"""`mlreduce verify`: check an entry for the leaderboard by refitting one of its folds."""

import argparse

from mlreduce.benchmarking.submission import verify
from mlreduce.paths import REFERENCE


def run(arguments: argparse.Namespace) -> None:
    dataset, fold = verify(
        arguments.entry.expanduser(),
        arguments.file.expanduser(),
        arguments.dataset,
        arguments.fold,
        reference=(arguments.reference or REFERENCE).expanduser(),
        mirror=arguments.mirror,
        offline=arguments.offline,
    )
    print(f"Verified: the checksum agrees, and so does every metric on fold {fold} of {dataset}.")
