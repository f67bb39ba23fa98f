"""The plan, and what the rules share."""

from mlreduce import paths
from mlreduce.errors import plain_messages
from mlreduce.experiment.identity import digest
from mlreduce.files import checksum
from mlreduce.report import outputs
from mlreduce.results.folder import SCORE_FILES
from mlreduce.workflow.graph import Graph
from mlreduce.workflow.run import Run
from mlreduce.workflow.workers import step

with plain_messages():
    GRAPH = Graph(config, lambda: workflow.dag_settings.targets or ["all"])

PLAN, RUN = GRAPH.plan, Run(GRAPH)
RESULTS, FIGURES = RUN.results, RUN.figures
CONVERTED = Path(PLAN.config["data_folder"], "converted").as_posix()
SCORES = [f"{RESULTS}/{name}" for name in SCORE_FILES]
PRINTED = sorted(paths.PUBLISHED.glob("*.csv"))
REPORT = [f"{FIGURES}/{name}" for name in outputs.FILES]
NOTEBOOKS = [f"{FIGURES}/notebooks/{name}.ipynb" for name in outputs.NOTEBOOKS]

if not workflow.output_settings.verbose:
    RUN.leave_routine_to_the_log(logger, workflow.output_settings.dryrun)


wildcard_constraints:
    **dict.fromkeys(("dataset", "key", "split", "job", "turn", "stamp", "notebook"), r"[\w-]+"),


def fetched(wildcards):
    return ancient(rules.download.output) if GRAPH.sources[wildcards.key].kind == "catalogue" else []


def to_split(wildcards):
    return ancient(GRAPH.splits[rules.folds.output[0].format(**wildcards)].source.converted)


def report_code(wildcards):
    """As a param, this redraws the report when its code changes, and not when a file is touched."""
    patterns = ("stats.py", "metrics.py", "report/**/*.py", "report/templates/*", "papers/**/*.py")
    return digest([checksum(path) for each in patterns for path in sorted(paths.PACKAGE.glob(each))])


def captioned(name):
    """One of the report's files. `snakemake --report` shows the pages, the CSVs and the PNGs."""
    path, stem = f"{FIGURES}/{name}", Path(name).stem
    if name in outputs.PAGES:
        labels = {"item": outputs.PAGES[name]}
        return report(path, caption="../report/page.rst", category="Pages", labels=labels)
    if not name.endswith((".csv", ".png")):
        return path
    output = outputs.OUTPUTS[stem]
    has_caption = (paths.PROJECT / "workflow" / "report" / f"{output.section}.rst").is_file()
    return report(
        path,
        caption=f"../report/{output.section}.rst" if has_caption else None,
        category=outputs.SECTIONS[output.section],
        subcategory=output.kind.capitalize(),
        labels={"file": stem, "item": output.title},
    )
