"""Tables, figures, the page and the notebooks, from a folder of scores."""

from mlreduce import fingerprint, paths
from mlreduce.report import outputs

NOTEBOOKS = paths.PROJECT / "notebooks"
PRINTED_FILES = sorted(paths.PUBLISHED.glob("*.csv"))
REPORT_FILES = [f"{FIGURES}/{name}" for name in outputs.FILES]
NOTEBOOK_FILES = [f"{FIGURES}/notebooks/{name}.ipynb" for name in outputs.NOTEBOOKS]


report: "../report/workflow.rst"


def report_code(wildcards):
    """As a param, this redraws the report when its code changes, and not when a file is touched."""
    folder = paths.PACKAGE / "report"
    sources = [paths.PACKAGE / "stats.py", *sorted(folder.rglob("*.py"))]
    templates = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("templates/*"))]
    return fingerprint.digest([*map(fingerprint.file_digest, sources), *templates])


def captioned(name):
    """One of the report's files. `snakemake --report` shows the page, the CSVs and the PNGs."""
    path = f"{FIGURES}/{name}"
    if name == outputs.PAGE:
        return report(
            path,
            caption="../report/page.rst",
            category=outputs.SECTIONS["verdicts"],
            labels={"item": "The whole report"},
        )
    stem, suffix = Path(name).stem, Path(name).suffix
    if suffix not in (".csv", ".png"):
        return path
    output = outputs.OUTPUTS[stem]
    return report(
        path,
        caption=f"../report/{output.section}.rst",
        category=outputs.SECTIONS[output.section],
        subcategory=output.kind.capitalize(),
        labels={"file": stem, "item": output.title},
    )


rule draw_report:
    """Draw the study's tables and figures, and its page."""
    input:
        SCORE_FILES,
        PRINTED_FILES,
    output:
        [captioned(name) for name in outputs.FILES],
    params:
        code=report_code,
    log:
        f"{RESULTS}/logs/report.log",
    resources:
        mem_mb=1500,
        runtime=15,
    shell:
        "{PYTHON} -m mlreduce.report build {RESULTS:q} {FIGURES:q} > {log:q} 2>&1"


rule run_notebook:
    """Run a copy of a notebook on the study's scores."""
    input:
        SCORE_FILES,
        PRINTED_FILES,
        notebook=lambda wildcards: NOTEBOOKS / f"{wildcards.notebook}.ipynb",
    output:
        f"{FIGURES}/notebooks/{{notebook}}.ipynb",
    wildcard_constraints:
        notebook="|".join(outputs.NOTEBOOKS),
    params:
        code=report_code,
    log:
        f"{RESULTS}/logs/notebooks/{{notebook}}.log",
    resources:
        mem_mb=1500,
        runtime=15,
    shell:
        "{PYTHON} -m mlreduce.report notebook {input.notebook:q} {RESULTS:q} {output:q}"
        " > {log:q} 2>&1"


rule printed:
    """Draw the same report from the numbers printed in the papers alone."""
    input:
        PRINTED_FILES,
    output:
        [f"figures/printed/{name}" for name in outputs.FILES],
    params:
        code=report_code,
    log:
        "results/printed/logs/report.log",
    resources:
        mem_mb=1500,
        runtime=15,
    shell:
        "{PYTHON} -m mlreduce.report printed figures/printed 2>&1 | tee {log:q}"


# It declares no output, because Snakemake would first delete those files, which are committed.
rule reference:
    """Redraw figures/reference/ and rerun notebooks/ on the committed scores."""
    params:
        scores=paths.PROJECT / "data" / "reference",
        sources=NOTEBOOKS,
        notebooks=[f"{name}.ipynb" for name in outputs.NOTEBOOKS],
    log:
        "results/reference/logs/report.log",
    resources:
        mem_mb=1500,
        runtime=15,
    shell:
        """
        (
            for notebook in {params.notebooks:q}; do
                {PYTHON} -m mlreduce.report notebook \\
                    {params.sources:q}/"$notebook" {params.scores:q} notebooks/"$notebook"
            done
            {PYTHON} -m mlreduce.report build {params.scores:q} figures/reference
        ) 2>&1 | tee {log:q}
        """
