"""One rule for each method and each curve, generated from the registry."""

from mlreduce.study import scheduling

SCORES_NAME = Path(PLAN.jobs[0].output).name if PLAN.jobs else ""
JOBS = {Path(job.output).parent.relative_to(RESULTS).as_posix(): job for job in PLAN.jobs}
JOB_NAMES = {job.output: name for name, job in JOBS.items()}
RUN = Untracked(lambda name: scheduling.job_command(JOBS[name]))


def job_inputs(wildcards):
    job = JOBS[wildcards.job]
    # The job's name holds a digest of its inputs, so their dates mean nothing.
    return [ancient(path) for path in (job.data, job.folds, job.sized_like) if path]


def sized_by(size):
    return lambda wildcards, threads, attempt: size(PLAN, JOBS[wildcards.job], threads, attempt)


for rule_name, jobs in scheduling.rule_groups(PLAN).items():

    rule:
        name:
            rule_name
        input:
            job_inputs,
        output:
            f"{RESULTS}/{{job}}/{SCORES_NAME}",
        wildcard_constraints:
            job=one_of(JOB_NAMES[job.output] for job in jobs),
        log:
            f"{RESULTS}/logs/{{job}}.log",
        threads: lambda wildcards: scheduling.job_threads(PLAN, JOBS[wildcards.job])
        resources:
            mem_mb=sized_by(scheduling.job_memory_mb),
            runtime=sized_by(scheduling.job_minutes),
        message:
            "{rule}: {wildcards.job}"
        shell:
            "{RUN:{wildcards.job}} {threads} > {log:q} 2>&1"
