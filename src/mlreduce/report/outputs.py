"""Every output of the report: the one place that gathers the papers.

Rules import this, so it loads neither pandas nor matplotlib.
"""

from importlib import import_module
from pkgutil import iter_modules

from mlreduce import papers
from mlreduce.report.chapter import Chapter

SUFFIXES = {"tables": ("csv", "md", "tex"), "figures": ("pdf", "png")}
PAGE = "index.html"

_VERDICTS = Chapter("", place=0, sections={"verdicts": "Verdicts"})
_VERDICTS.table("verdicts_claims", "Verdicts on the claims", "claims:claims")
_VERDICTS.table("verdicts_checks", "Every check", "claims:checks")

_ALL = Chapter("", place=80, sections={"all": "All methods"})
_ALL.table("all_summary", "Budgets, times and sizes", "all_methods:summary")
_ALL.table("all_means", "Means of every metric", "all_methods:means")
_ALL.table("all_tests", "Ranks and Holm's test", "all_methods:tests")
_ALL.figure("all_nemenyi", "Nemenyi's test of all methods", "ranks:all_methods")

_PAPERS = [
    import_module(f"{folder.name}.outputs").CHAPTER
    for folder in iter_modules(papers.__path__, f"{papers.__name__}.")
    if folder.ispkg
]
CHAPTERS: list[Chapter] = sorted([_VERDICTS, _ALL, *_PAPERS], key=lambda chapter: chapter.place)
SECTIONS = {key: title for chapter in CHAPTERS for key, title in chapter.sections.items()}
NOTEBOOKS = {name: title for chapter in CHAPTERS for name, title in chapter.notebooks.items()}
OUTPUTS = {output.name: output for chapter in CHAPTERS for output in chapter.outputs}
# Relative to the report's folder.
FILES = (*(one.file(suffix) for one in OUTPUTS.values() for suffix in SUFFIXES[one.kind]), PAGE)
