"""Tables, figures, the pages and the notebooks, from a folder of scores."""

DRAWING = {"mem_mb": 2000, "runtime": 15}


report: "../report/workflow.rst"


rule draw_report:
    """Draw the study's tables and figures, and its pages."""
    input:
        SCORES,
        PRINTED,
    output:
        [captioned(name) for name in outputs.FILES],
    params:
        code=report_code,
    log:
        f"{RESULTS}/logs/report.log",
    resources:
        **DRAWING,
    run:
        step("report.build:build_report", RESULTS, FIGURES, log=log)


rule run_notebook:
    """Run a copy of a notebook on the study's scores."""
    input:
        SCORES,
        PRINTED,
        notebook=paths.PROJECT / "notebooks" / "{notebook}.ipynb",
    output:
        f"{FIGURES}/notebooks/{{notebook}}.ipynb",
    params:
        code=report_code,
    log:
        f"{RESULTS}/logs/notebooks/{{notebook}}.log",
    resources:
        **DRAWING,
    run:
        step("report.execute:execute_notebook", input.notebook, RESULTS, str(output), log=log)


rule printed:
    """Draw the same report from the numbers printed in the papers alone."""
    input:
        PRINTED,
    output:
        [f"figures/printed/{name}" for name in outputs.FILES],
    params:
        code=report_code,
    log:
        "results/printed/logs/report.log",
    resources:
        **DRAWING,
    run:
        RUN.draw_printed(log)


# These two declare no output, because Snakemake would first delete the files, which are committed.
rule reference:
    """Redraw figures/reference/ and rerun notebooks/ on the committed scores."""
    log:
        "results/reference/logs/report.log",
    resources:
        **DRAWING,
    run:
        RUN.redraw(paths.REFERENCE, log)


rule publish:
    """Make this study the reference: its scores, their report and the executed notebooks."""
    localrule: True
    input:
        GRAPH.all_files,
        SCORES,
    log:
        f"{RESULTS}/logs/publish.log",
    run:
        RUN.publish(log)
