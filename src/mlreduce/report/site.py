"""The report's pages: the findings in front, and a page for each chapter."""

import re
from collections import Counter
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mlreduce import citations
from mlreduce.report import findings, leaderboard, names, notes, outputs, terms, verdicts
from mlreduce.report.claims import CLAIMS, outcomes
from mlreduce.report.outputs import CHAPTERS, LEADERBOARD, OUTPUTS, PAGE
from mlreduce.report.page import Items, is_available, render
from mlreduce.report.study import Study
from mlreduce.report.table import with_interval
from mlreduce.report.tables.claims import printed_verdict, tally

_VERDICTS = (verdicts.REPRODUCED, verdicts.NOT_REPRODUCED, verdicts.INCONCLUSIVE)


@cache
def _bokeh() -> dict[str, str]:
    """BokehJS from the installed package, so that the page works offline, and its licence."""
    # Importing bokeh itself would only cost time.
    spec = find_spec("bokeh")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("The leaderboard needs bokeh: pip install bokeh")
    folder = Path(spec.origin).parent / "server" / "static" / "js"
    script = "\n".join(
        (folder / f"{name}.min.js").read_text("utf-8") for name in ("bokeh", "bokeh-api")
    )
    notice = script.partition("/*!")[2].partition("*/")[0]
    return {"script": script, "licence": re.sub(r"(?m)^ \* ?", "", notice).strip()}


def _effect_text(outcome: verdicts.Outcome) -> str:
    effect = outcome.measured.effect
    if not effect.n:
        return ""
    datasets = names.counted(effect.n, "dataset")
    return f"{with_interval(effect)} on {datasets}; claimed {outcome.check.claimed}."


def _claims(study: Study) -> list[dict[str, Any]]:
    rows = []
    for claim in CLAIMS:
        checks = outcomes(study)[claim.key]
        weakest = verdicts.weakest(checks)
        rows.append(
            {
                "key": claim.key,
                "statement": claim.statement,
                "verdict": verdicts.overall(checks),
                "printed": "" if study.printed else printed_verdict(claim.key),
                "tally": tally(checks),
                "check": weakest.check.what,
                "effect": _effect_text(weakest),
                "remark": weakest.remark,
                "evidence": claim.evidence,
                "cause": claim.cause,
            }
        )
    return rows


def _front_figure(items: Items) -> Items:
    for name in outputs.FRONT_FIGURES:
        if name in items and is_available(items[name]):
            return {name: items[name]}
    return {}


def pages(study: Study, items: Items) -> dict[str, str]:
    """The HTML of each of `outputs.PAGES`, from all of `outputs.OUTPUTS`."""
    claims = _claims(study)
    counts = Counter(claim["verdict"] for claim in claims)
    scored = {*study.scores["dataset"].unique(), *study.ranking_scores["dataset"].unique()}
    draw = partial(
        render,
        facts=study.facts,
        warning=notes.origin(study),
        protocol=notes.protocol(study),
        scored=sorted(scored, key=str.casefold),
        pages=outputs.PAGES,
        places=outputs.PLACES,
        sections=outputs.SECTIONS,
        titles={name: output.title for name, output in OUTPUTS.items()},
        findings={chapter: findings.of_chapter(study, chapter) for chapter in CHAPTERS},
        own_findings=findings.of_own_methods(study),
        own_methods=list(map(study.label, study.methods("own"))),
        claims=claims,
        counts={verdict: counts[verdict] for verdict in _VERDICTS},
        rule=verdicts.RULE,
    )
    drawn = {}
    for file in dict.fromkeys(chapter.file for chapter in CHAPTERS):
        shown = {name: items[name] for name, one in OUTPUTS.items() if one.chapter.file == file}
        chapters = [chapter for chapter in CHAPTERS if chapter.file == file]
        drawn[file] = draw("chapter.html", shown, here=file, chapters=chapters)
    board, library = leaderboard.board(study), _bokeh()
    drawn[LEADERBOARD] = draw(LEADERBOARD, {}, here=LEADERBOARD, board=board, library=library)
    drawn[outputs.PROVENANCE] = draw("provenance.html", {}, here=outputs.PROVENANCE)
    about = {"glossary": terms.glossary(study), "bibtex": citations.bibtex([citations.SOFTWARE])}
    drawn[outputs.TERMS] = draw(outputs.TERMS, {}, here=outputs.TERMS, **about)
    answers = {one: found for one in CHAPTERS if (found := findings.answer(study, one))}
    drawn[PAGE] = draw("front.html", _front_figure(items), here=PAGE, answers=answers)
    return drawn
