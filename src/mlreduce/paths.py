"""Where the workflow, its config, the notebooks and the printed numbers are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries them inside the package; a checkout has them at its top.
PROJECT = PACKAGE / "_project" if (PACKAGE / "_project").is_dir() else PACKAGE.parents[1]
PUBLISHED = PROJECT / "data" / "published"
REFERENCE = PROJECT / "data" / "reference"
