"""Gather the jobs' scores into the study's tables."""

from mlreduce.study.score_files import STAGE_FILES, contents, ingredients, stamp

if workflow.is_main_process and not workflow.dryrun:
    scheduling.reopen_damaged_jobs(PLAN)

SCORE_FILES = [f"{RESULTS}/{name}" for names in STAGE_FILES.values() for name in names]
COLLECT = Untracked(lambda stage: command("collect", config=config, stages=[stage], expected=contents(PLAN, stage)))


def gathered_by(stage):
    files = [] if PLAN.config["finished_only"] else ingredients(PLAN, stage)
    others = [other for other in STAGE_FILES if other != stage == "study"]
    return files + [file for other in others for file in written_by(other)]


def written_by(stage):
    return [*(f"{RESULTS}/{name}" for name in STAGE_FILES[stage]), stamp(PLAN, stage)]


def files_of(*stages):
    files = [file for stage in stages for file in (*written_by(stage), *gathered_by(stage))]
    wanted = set(files)
    used = [job for job in PLAN.jobs if job.output in wanted]
    return sorted({*files, *(job.folds for job in used), *(job.data for job in used)})


for stage in STAGE_FILES:

    rule:
        name:
            f"collect_{stage}"
        localrule: True
        input:
            gathered_by(stage),
        output:
            written_by(stage),
        params:
            stage=stage,
            contents=contents(PLAN, stage),
        log:
            f"{RESULTS}/logs/collect_{stage}.log",
        message:
            "Gathering {output[0]}"
        shell:
            "{COLLECT:{params.stage}} " + SHOWN
