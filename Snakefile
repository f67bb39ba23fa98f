"""The benchmark study. See docs/studies.md."""

from mlreduce.errors import InputError
from mlreduce.study.plan import Plan
from mlreduce.study.scheduling import PYTHON

try:
    PLAN = Plan(config)
except InputError as error:
    print(error, file=sys.stderr)
    sys.exit(1)

RESULTS, FIGURES = PLAN.results, PLAN.figures


include: "workflow/rules/data.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/scores.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/publish.smk"
include: "workflow/rules/messages.smk"


# Snakemake rebuilds a lost file only if a target asks for it, so the targets ask for everything.
rule all:
    default_target: True
    input:
        files_of(*STAGE_FILES),
        REPORT_FILES,
        NOTEBOOK_FILES,
    message:
        "The study is complete."


rule scores:
    input:
        files_of("datasets", "method", "ranking"),
    message:
        "The scores are complete."
