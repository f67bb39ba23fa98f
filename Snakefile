"""The benchmark study. See docs/studies.md."""


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/points.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        GRAPH.all_files,
        SCORES,
        REPORT,
        NOTEBOOKS,


rule scores:
    input:
        GRAPH.all_files,
        SCORES,


# These run their own points alone, and report on all that has finished.
for experiment in ("grid", "readings", *PLAN.config["experiments"]):

    rule:
        name:
            experiment
        input:
            GRAPH.all_files,
            SCORES,
            REPORT,


onstart:
    RUN.start(workflow)


onsuccess:
    RUN.succeed()


onerror:
    RUN.fail(log)
