"""What a run says at its start and its end."""

import atexit
import subprocess

PAGE = Path(FIGURES, outputs.PAGE)


def say_last(text):
    # Snakemake prints more after its handlers.
    atexit.register(print, text, file=sys.stderr)


def where_to_look():
    scores = Path(RESULTS, "scores.csv")
    if PAGE.is_file() and scores.is_file() and PAGE.stat().st_mtime >= scores.stat().st_mtime:
        return f"The report is {PAGE.resolve()}"
    return f"The scores are in {scores.resolve()}"


def report_with_holes():
    """One dead link or failed job should not leave a night's run without its tables."""
    gather = command("collect", config={**config, "finished_only": True}, stages=list(STAGE_FILES))
    draw = f"{PYTHON} -m mlreduce.report build {RESULTS} {FIGURES}"
    return subprocess.run(f"{gather} && {draw}", shell=True).returncode == 0


def runs_the_study():
    return any(job.rule.name.startswith("collect_") for job in workflow.dag.jobs)


def was_stopped(logs):
    text = "".join(Path(log).read_text(encoding="utf-8") for log in logs)
    return "on user request" in text or "Will exit after finishing" in text


if workflow.dryrun:
    print(PLAN.summary(workflow.resource_settings.cores or 1), file=sys.stderr)


onstart:
    scheduling.drop_default_rate_limit(workflow.scheduler)
    if runs_the_study():
        print(PLAN.summary(workflow.resource_settings.cores or 1), file=sys.stderr)


onsuccess:
    if runs_the_study():
        say_last(where_to_look())


onerror:
    has_results = runs_the_study() and any(map(PLAN.is_finished, PLAN.jobs))
    if has_results and not was_stopped(log) and report_with_holes():
        say_last(f"Some jobs failed, and their holes are marked. {where_to_look()}")
    else:
        say_last("The run is incomplete. The same command resumes it.")
