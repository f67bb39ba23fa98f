"""What a study shows while it runs: one progress bar, and lines beside it."""

import sys
import textwrap
import threading
from collections.abc import Iterable

from tqdm import tqdm

from mlreduce.experiment.costs import job_seconds
from mlreduce.experiment.jobs import Job

_BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed} so far, about {remaining} left"
# A file or a pipe gets so many lines in place of the bar.
_LINES = 5
REPORT, _REPORT_SECONDS = "report", 60


class Progress:
    """A bar over the jobs' estimated seconds, so that one large dataset does not stall it."""

    def __init__(self, jobs: Iterable[Job], shown: bool = True, report: bool = False) -> None:
        self._seconds = {job.key: job_seconds(job) for job in jobs}
        if report and self._seconds:
            # In a long study the report is too small a share to show, and the bar would read 100%.
            self._seconds[REPORT] = max(_REPORT_SECONDS, 0.01 * sum(self._seconds.values()))
        self._done: set[str] = set()
        self._total, self._lines, self._turn = sum(self._seconds.values()), 0, threading.Lock()
        self._shown = shown and bool(self._seconds)
        self._is_live = sys.stderr.isatty() or "ipykernel" in sys.modules
        hidden = not (self._shown and self._is_live)
        self._bar = tqdm(
            total=self._total, bar_format=_BAR, smoothing=0, leave=False, disable=hidden
        )

    def finished(self, *keys: str) -> None:
        with self._turn:
            if not (new := (self._seconds.keys() & keys) - self._done):
                return
            self._done |= new
            self._bar.update(sum(self._seconds[key] for key in new))
            text = f"{len(self._done)} of {len(self._seconds)} jobs"
            self._bar.set_description_str(text)
            part = sum(self._seconds[key] for key in self._done) / self._total
            if self._shown and not self._is_live and int(_LINES * part + 1e-9) > self._lines:
                self._lines = int(_LINES * part + 1e-9)
                say(f"{part:4.0%} of the work is done ({text}).")

    def close(self) -> None:
        self._bar.close()


def say(text: str) -> None:
    """A line that does not tear the bar."""
    tqdm.write(text, file=sys.stderr)


def listed(title: str, names: list[str], count: str = "") -> str:
    text = f"{title} ({count or len(names)}): {', '.join(names)}"
    return textwrap.fill(text, 100, subsequent_indent="  ", break_on_hyphens=False)
