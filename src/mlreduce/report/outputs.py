"""Every output of the report: the one place that gathers the papers.

Rules import this, so it loads neither pandas nor matplotlib.
"""

from importlib import import_module
from pkgutil import iter_modules

from mlreduce import papers
from mlreduce.report.chapter import SUFFIXES, Chapter

PAGE, LEADERBOARD, PROVENANCE = "index.html", "leaderboard.html", "provenance.html"
TERMS = "terms.html"
# The front page shows the first of these that the study can give.
FRONT_FIGURES = ("coreset_overview", "all_size")

_VERDICTS = Chapter("", place=0, sections={"verdicts": "Verdicts"}, page="verdicts")
_VERDICTS.table("verdicts_claims", "Verdicts on the claims", "claims:claims")
_VERDICTS.table("verdicts_checks", "Every check", "claims:checks")

_ALL = Chapter("", place=80, sections={"all": "All methods"}, page="methods")
_ALL.figure("all_size", "Quality against size", "sizes:against_quality")
_ALL.table("all_summary", "Budgets, times and sizes", "all_methods:summary")
_ALL.table("all_means", "Means of every metric", "all_methods:means")
_ALL.table("all_tests", "Ranks and Holm's test", "all_methods:tests")

_PAPERS = [
    import_module(f"{folder.name}.outputs").CHAPTER
    for folder in iter_modules(papers.__path__, f"{papers.__name__}.")
    if folder.ispkg
]
CHAPTERS: list[Chapter] = sorted([_VERDICTS, _ALL, *_PAPERS], key=lambda chapter: chapter.place)
SECTIONS = {key: title for chapter in CHAPTERS for key, title in chapter.sections.items()}
NOTEBOOKS = {name: title for chapter in CHAPTERS for name, title in chapter.notebooks.items()}
OUTPUTS = {output.name: output for chapter in CHAPTERS for output in chapter.outputs}
# Titles by file, in the order of the menu.
PAGES = {PAGE: "Findings", LEADERBOARD: "Leaderboard"}
for _chapter in CHAPTERS:
    PAGES.setdefault(_chapter.file, _chapter.title or next(iter(_chapter.sections.values())))
PAGES |= {TERMS: "Terms", PROVENANCE: "Provenance"}
# The page of each anchor. A section that several pages have is looked for on the first.
PLACES = {
    **{output.section: output.chapter.file for output in reversed(OUTPUTS.values())},
    **{name: output.chapter.file for name, output in OUTPUTS.items()},
    **dict.fromkeys(("provenance", "unfinished"), PROVENANCE),
}
# Relative to the report's folder.
FILES = (*(one.file(suffix) for one in OUTPUTS.values() for suffix in SUFFIXES[one.kind]), *PAGES)
WITH_NOTEBOOKS = (*FILES, *(f"notebooks/{name}.ipynb" for name in NOTEBOOKS))
