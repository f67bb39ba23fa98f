"""The names in an svmlight file of release 0.1.0, whose comment line LIBSVM could not read."""

import json

from mlreduce.datasets.quoting import SVMLIGHT_NAMES

_FIRST_NAMES = "# Names: "


def with_present_comment(comment: str) -> str:
    if not comment.startswith(_FIRST_NAMES):
        return comment
    try:
        stated = json.loads(comment.removeprefix(_FIRST_NAMES))
        return SVMLIGHT_NAMES + json.dumps([stated[key] for key in ("rows", "features", "labels")])
    except (ValueError, KeyError, TypeError):
        return SVMLIGHT_NAMES  # which the reader reports as damaged
