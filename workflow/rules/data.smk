"""Download, convert and split each dataset, once."""

SOURCES = {source.key: source for source in PLAN.sources.values()}
CONVERTED = next(iter(SOURCES.values())).folder
SPLITS = {Path(job.folds).suffixes[-2][1:]: job for job in PLAN.all_jobs}


rule download:
    localrule: True
    output:
        # Not `temp`: another study that runs meanwhile may still be waiting to convert.
        touch(f"{CONVERTED}/{{dataset}}.{{key}}.fetched"),
    log:
        f"{CONVERTED}/logs/{{dataset}}.{{key}}.download.log",
    run:
        step("study.sources:download", SOURCES[wildcards.key].name, PLAN.config, log=log)


rule convert:
    input:
        lambda w: ancient(rules.download.output) if SOURCES[w.key].kind == "catalogue" else [],
    output:
        f"{CONVERTED}/{{dataset}}.{{key}}.npz",
        f"{CONVERTED}/{{dataset}}.{{key}}.json",
    wildcard_constraints:
        key=one_of(SOURCES),
    log:
        f"{CONVERTED}/logs/{{dataset}}.{{key}}.convert.log",
    resources:
        mem_mb=lambda w, attempt: SOURCES[w.key].convert_mb * attempt,
        runtime=lambda w, attempt: 20 * attempt,
    run:
        step("study.sources:convert", SOURCES[wildcards.key], PLAN.config, log=log, shown=True)


rule folds:
    localrule: True
    input:
        lambda w: ancient(SPLITS[w.key].source.converted),
    output:
        f"{RESULTS}/folds/{{dataset}}.{{variant}}.{{key}}.npz",
    wildcard_constraints:
        key=one_of(SPLITS),
    log:
        f"{RESULTS}/logs/folds/{{dataset}}.{{variant}}.{{key}}.log",
    run:
        job = SPLITS[wildcards.key]
        step("study.folds:write_folds", input[0], job.protocol, job.repeats, output[0], log=log)
