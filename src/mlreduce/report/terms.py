"""What the page of terms holds: each method of a study in plain words, with its sources."""

from typing import Any

from mlreduce import citations
from mlreduce.catalogue import DECLARED
from mlreduce.catalogue.summaries import SUMMARIES
from mlreduce.report.study import Study

_KINDS = {
    "classifier": "Classifiers",
    "cell-selector": "Selectors of rows for each label",
    "row-selector": "Reducers of rows",
    "feature-selector": "Reducers of features",
    "ranker": "Reducers of features",
}


def glossary(study: Study) -> dict[str, list[dict[str, Any]]]:
    """By heading, the methods with their id, label, summary and sources."""
    found: dict[str, list[dict[str, Any]]] = {heading: [] for heading in _KINDS.values()}
    entries = study.facts.get("grid_methods", {}) | study.facts["rankers"] | study.facts["methods"]
    for name, entry in entries.items():
        if name in DECLARED and entry.get("role") != "own":
            method = DECLARED[name]
            entry = entry | {"kind": method.kind, "citation": method.citation}  # noqa: PLW2901
        summary = "Your own method." if entry.get("role") == "own" else SUMMARIES.get(name, "")
        found[_KINDS[entry.get("kind", "classifier")]].append(
            {"id": name, "label": entry["label"], "summary": summary}
            | {"sources": citations.as_text(entry.get("citation", ""))}
        )
    return {
        heading: sorted(methods, key=lambda one: one["label"].casefold())
        for heading, methods in found.items()
        if methods
    }
