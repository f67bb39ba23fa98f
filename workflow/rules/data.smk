"""Download, convert and split each dataset, once."""


rule download:
    localrule: True
    output:
        # Not `temp`: another study that runs meanwhile may still be waiting to convert.
        touch(f"{CONVERTED}/{{dataset}}.{{key}}.fetched"),
    log:
        f"{CONVERTED}/logs/{{dataset}}.{{key}}.download.log",
    run:
        RUN.fetch("download", wildcards.key, log)


rule convert:
    input:
        fetched,
    output:
        f"{CONVERTED}/{{dataset}}.{{key}}.npz",
        f"{CONVERTED}/{{dataset}}.{{key}}.json",
    log:
        f"{CONVERTED}/logs/{{dataset}}.{{key}}.convert.log",
    resources:
        mem_mb=GRAPH.convert_mb,
        runtime=lambda wildcards, attempt: 20 * attempt,
    run:
        RUN.fetch("convert", wildcards.key, log)


rule folds:
    localrule: True
    input:
        to_split,
    output:
        f"{RESULTS}/folds/{{dataset}}.{{split}}.{{key}}.npz",
    log:
        f"{RESULTS}/logs/folds/{{dataset}}.{{split}}.{{key}}.log",
    run:
        RUN.split(output, log)
