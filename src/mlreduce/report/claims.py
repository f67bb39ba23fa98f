"""The claims of all papers, judged."""

from collections.abc import Iterator
from functools import lru_cache

from mlreduce.report.chapter import Chapter
from mlreduce.report.outputs import CHAPTERS
from mlreduce.report.study import Study
from mlreduce.report.verdicts import Claim, Outcome, judge


def _claims() -> Iterator[tuple[Chapter, Claim]]:
    for chapter in CHAPTERS:
        if module := chapter.module("claims"):
            yield from ((chapter, claim) for claim in module.CLAIMS)


_CHAPTERS = {claim.key: chapter for chapter, claim in _claims()}
CLAIMS = [claim for _, claim in _claims()]


def judged(study: Study, claim: Claim) -> list[Outcome]:
    return [judge(check, study.seen_by(_CHAPTERS[claim.key])) for check in claim.checks]


@lru_cache(maxsize=2)
def _outcomes(study: Study) -> dict[str, list[Outcome]]:
    return {claim.key: judged(study, claim) for claim in CLAIMS}


def outcomes(study: Study) -> dict[str, list[Outcome]]:
    """The outcome of every check, by the key of its claim."""
    # One view, so that the page and the tables of verdicts share one judging.
    return _outcomes(study.seen_by(CHAPTERS[0]))
