"""A benchmark's report: one page, and the same tables and figures ready for an article."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from mlreduce import citations, stats
from mlreduce.benchmarking import follow_ups, outputs
from mlreduce.benchmarking.result import Benchmark
from mlreduce.errors import InputError, unknown
from mlreduce.files import require_replaceable, write_output
from mlreduce.metrics import METRICS
from mlreduce.migrations.folders import UNLISTED_ARTICLE, adopt_report
from mlreduce.report import names, notes
from mlreduce.report.build import made, write_files
from mlreduce.report.chapter import SUFFIXES
from mlreduce.report.figures.style import Plot
from mlreduce.report.findings import joined
from mlreduce.report.latex import figure_as_latex, latex_text
from mlreduce.report.page import Items, is_available, single_page
from mlreduce.report.study import NotApplicable, Study
from mlreduce.report.table import Table
from mlreduce.report.tables.by_dataset import score_table

MEASURES = ("quality", *METRICS, "fit_seconds", "predict_seconds", "model_bytes")
_TABLES = {
    "overview": "Metrics, spread and costs",
    "tests": "Wins, losses and tests",
    "by_dataset": "Scores by dataset",
    "conditions": "Under other conditions",
    "ablations": "Ablations",
    "tuning": "What tuning chose",
}
_FIGURES = {
    "critical_difference": "Critical-difference diagram",
    "size_curve": "Score against size",
    "sweep": "Score against an argument",
}
_PREAMBLE = (
    r"\documentclass{article}",
    r"\usepackage[T1]{fontenc}",
    r"\usepackage{booktabs,graphicx,url}",
    r"\usepackage[margin=25mm]{geometry}",
    r"\begin{document}",
    r"\section{Results}",
)


def require_room(out: Path) -> None:
    """Refuse a folder in which the report would replace a file of the user's."""
    tables = [f"tables/{one}.{end}" for one in _TABLES for end in SUFFIXES["tables"]]
    files = [f"figures/{one}.{end}" for one in _FIGURES for end in ("tex", *SUFFIXES["figures"])]
    files += [*tables, "article.tex", "references.bib", "index.html"]
    adopt_report(out, (name for name in files if Path(name).stem in UNLISTED_ARTICLE))
    require_replaceable(out / name for name in files)


def _items(result: Benchmark, metric: str, rope: float) -> dict[str, Table | Plot]:
    first = result.contests[0]
    study, kinds = first.study, {one.kind for one in first.lineup.variants}
    makers: dict[str, Callable[[], Table | Plot]] = {
        "overview": lambda: outputs.overview(study, metric),
        "tests": lambda: outputs.tests(study, metric, rope),
        "by_dataset": lambda: score_table(study, metric, study.methods(), study.methods()),
        "critical_difference": lambda: outputs.critical_difference(study, metric),
        "size_curve": lambda: outputs.size_curve(study, first.lineup, metric),
    }
    if result.varied:
        makers["conditions"] = lambda: follow_ups.conditions(result, metric, rope)
    if "ablation" in kinds:
        makers["ablations"] = lambda: follow_ups.ablations(first, metric, rope)
    if "sweep" in kinds:
        makers["sweep"] = lambda: follow_ups.sweep(first, metric)
    if len(first.choices):
        makers["tuning"] = lambda: follow_ups.tuning(first)
    return {
        name: made(study, (_TABLES | _FIGURES)[name], Table if name in _TABLES else Plot, maker)
        for name, maker in makers.items()
    }


def _outcome(study: Study, metric: str, tests: Table | Plot) -> str:
    if not isinstance(tests, Table) or tests.tidy is None:
        return ""
    sentences = []
    for method, rows in tests.tidy.groupby("method", sort=False):
        clear = rows[rows["Holm p"] <= stats.LEVEL].droplevel("method")
        sides = {"beats": clear[clear["lead"] > 0], "trails": clear[clear["lead"] < 0]}
        parts = [f"{verb} {joined(list(side.index))}" for verb, side in sides.items() if len(side)]
        ahead = int((rows["won"] > rows["lost"]).sum())
        sentences.append(
            f"{names.in_metric(metric)}, {method} wins on more datasets than it loses against "
            f"{ahead} of {names.counted(len(rows), 'rival')}. By Wilcoxon's test with Holm's "
            f"correction, it {', and '.join(parts) or 'differs significantly from none'}."
        )
    return " ".join(sentences)


def _cited(by_name: Mapping[str, str]) -> str:
    keys = {name: ",".join(citations.keys(citation)) for name, citation in by_name.items()}
    return "; ".join(
        latex_text(name) + rf"~\cite{{{key}}}" * bool(key) for name, key in keys.items()
    )


def _write_latex(study: Study, setting: str, items: Items, out: Path) -> None:
    entries = study.facts["methods"]
    credits = {
        "Methods": {study.label(one): entries[one].get("citation", "") for one in entries},
        "Datasets": {one: citations.dataset_citation(one) for one in study.facts["datasets"]},
        "Protocol": {
            "the tests": citations.TESTS,
            "folds and rivals by mlreduce": citations.SOFTWARE,
        },
    }
    cited = [citation for group in credits.values() for citation in group.values()]
    write_output(out / "references.bib", citations.bibtex(cited))
    lines = [*_PREAMBLE, latex_text(setting), ""]
    lines += [f"{title}: {_cited(group)}." for title, group in credits.items()]
    for name, item in items.items():
        if isinstance(item, Plot):
            write_output(out / "figures" / f"{name}.tex", figure_as_latex(item, name))
        folder = "tables" if isinstance(item, Table) else "figures"
        lines += [rf"\input{{{folder}/{name}}}"] * is_available(item)
    lines += [r"\clearpage\bibliographystyle{plain}\bibliography{references}", r"\end{document}"]
    write_output(out / "article.tex", "\n".join(lines) + "\n")


def write_article(result: Benchmark, out: Path, metric: str | None, rope: float) -> Path:
    study, metric = result.contests[0].study, metric or result.contests[0].lineup.usual_metric
    if metric not in MEASURES:
        raise unknown("metric", metric, MEASURES)
    try:
        study.means(metric, study.methods("own"))
    except NotApplicable as reason:
        why = "Metrics of a ranking need `predict_proba` or `decision_function`."
        raise InputError(f"{names.in_metric(metric)}: {reason} {why}") from None
    require_room(out)
    items = _items(result, metric, rope)
    for name, item in items.items():
        remark = study.facts["remark"] * (name != "conditions")
        item = items[name] = replace(item, caption=f"{item.caption} {remark}".strip())
        if isinstance(item, Plot):
            # An article's figure has its notes in the caption, and not in the image.
            items[name] = replace(item, caption=" ".join([item.caption, *item.notes]), notes=())
        write_files(name, items[name], out)
    datasets = names.counted(len(study.facts["datasets"]), "dataset")
    setting = [f"On {datasets}, by {notes.protocol(study)}", study.facts["remark"]]
    text = " ".join(filter(None, [*setting, _outcome(study, metric, items["tests"])]))
    text += f" Stored scores come from the reference with the digest {result.reference}."
    _write_latex(study, text, items, out)
    if metric in METRICS and study.derived[metric].isna().any():
        text += " Some rivals' stored scores lack this metric; `fill_holes` refits them."
    text += " Beside this page, article.tex and references.bib hold all this for LaTeX."
    title = f"{joined([study.label(one) for one in study.methods('own')])} against the rivals"
    write_output(out / "index.html", single_page(title, text, items, linked=True))
    return out / "index.html"
