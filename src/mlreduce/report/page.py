"""The report as one HTML page that needs no other file."""

import base64
import io
from collections import Counter
from collections.abc import Mapping
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from PIL import Image

from mlreduce.report import names, notes, verdicts
from mlreduce.report.claims import CLAIMS, outcomes
from mlreduce.report.figures.style import Plot
from mlreduce.report.outputs import CHAPTERS, OUTPUTS, SECTIONS, SUFFIXES
from mlreduce.report.study import Study
from mlreduce.report.table import Table, with_interval
from mlreduce.report.tables.claims import printed_verdict, tally

_VERDICTS = (verdicts.REPRODUCED, verdicts.NOT_REPRODUCED, verdicts.INCONCLUSIVE)
# Longer tables start folded.
_MOST_OPEN_ROWS = 13


def _effect_text(outcome: verdicts.Outcome) -> str:
    effect = outcome.measured.effect
    if not effect.n:
        return ""
    datasets = names.counted(effect.n, "dataset")
    return f"{with_interval(effect)} on {datasets}; claimed {outcome.check.claimed}."


def _claims(study: Study) -> list[dict[str, str]]:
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
            }
        )
    return rows


def _image(png: bytes) -> dict[str, Any]:
    width, height = Image.open(io.BytesIO(png)).size
    return {"data": base64.b64encode(png).decode(), "width": width, "height": height}


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:,.1f} hours" if seconds >= 3600 else f"{seconds / 60:.1f} minutes"


def _as_yaml(value: Any, inline: bool = False) -> str:
    return yaml.safe_dump(
        value, sort_keys=False, allow_unicode=True, default_flow_style=inline or None
    )


def as_page(study: Study, items: Mapping[str, Table | Plot], images: Mapping[str, bytes]) -> str:
    environment = Environment(
        loader=PackageLoader("mlreduce.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"yaml": _as_yaml, "duration": _duration}
    drawn = {name for name, item in items.items() if isinstance(item, Plot) and item.figure}
    filled = {name for name, item in items.items() if isinstance(item, Table) and item.rows}
    claims = _claims(study)
    counts = Counter(claim["verdict"] for claim in claims)
    return environment.get_template("page.html").render(
        facts=study.facts,
        warning=notes.origin(study),
        protocol=notes.protocol(study),
        papers=[chapter for chapter in CHAPTERS if chapter.introduction],
        claims=claims,
        counts={verdict: counts[verdict] for verdict in _VERDICTS},
        rule=verdicts.RULE,
        scope=items["verdicts_checks"].notes,
        sections=SECTIONS,
        outputs=list(OUTPUTS.values()),
        suffixes=SUFFIXES,
        items=items,
        available=drawn | filled,
        images={name: _image(images[name]) for name in drawn},
        most_open_rows=_MOST_OPEN_ROWS,
    )
