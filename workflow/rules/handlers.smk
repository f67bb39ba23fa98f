"""What a run does at its start and its end."""

import atexit

from mlreduce.study.first_version import keep_first_version

PAGE = Path(FIGURES, outputs.PAGE)
LOCKS = []


def runs_the_study():
    return announce_the_plan.cache_info().currsize > 0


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
    log = f"{RESULTS}/logs/report_with_holes.log"
    return not (
        run_step("study.collect:collect", PLAN, log=log)
        or run_step("report.build:build_report", RESULTS, FIGURES, log=log)
    )


def was_stopped(logs):
    text = "".join(Path(log).read_text(encoding="utf-8") for log in logs)
    return "on user request" in text or "Will exit after finishing" in text


onstart:
    scheduling.drop_default_rate_limit(workflow.scheduler)
    if runs_the_study():
        # With `finished_only` no job runs, so it may report on a study that is under way.
        if not PLAN.config["finished_only"]:
            with plain_messages():
                LOCKS.append(scheduling.claim(Path(RESULTS)))
        keep_first_version(Path(RESULTS))


onsuccess:
    if runs_the_study():
        say_last(where_to_look())


onerror:
    has_results = LOCKS and any(map(PLAN.is_finished, PLAN.jobs))
    if has_results and not was_stopped(log) and report_with_holes():
        say_last(f"Some jobs failed, and their holes are marked. {where_to_look()}")
    else:
        say_last("The run is incomplete. The same command resumes it.")
