"""The claims of all papers, judged."""

from collections.abc import Iterator
from functools import lru_cache

from mlreduce.report.chapter import Chapter
from mlreduce.report.outputs import CHAPTERS
from mlreduce.report.study import Study
from mlreduce.report.verdicts import Claim, Outcome, judge_claim


def _claims() -> Iterator[tuple[Chapter, Claim]]:
    for chapter in CHAPTERS:
        if module := chapter.module("claims"):
            yield from ((chapter, claim) for claim in module.CLAIMS)


_CHAPTERS = {claim.key: chapter for chapter, claim in _claims()}
CLAIMS = [claim for _, claim in _claims()]


@lru_cache(maxsize=2 * len(CLAIMS))
def _judged(view: Study, claim: Claim) -> list[Outcome]:
    return judge_claim(claim, view)


def judged(study: Study, claim: Claim) -> list[Outcome]:
    return _judged(study.seen_by(_CHAPTERS[claim.key]), claim._replace(checks=tuple(claim.checks)))


def shared_view(study: Study) -> Study:
    """The view through which the tables of verdicts and the pages share one judging."""
    return study.seen_by(CHAPTERS[0])


def outcomes(study: Study) -> dict[str, list[Outcome]]:
    """The outcome of every check, by the key of its claim."""
    return {claim.key: judged(shared_view(study), claim) for claim in CLAIMS}
