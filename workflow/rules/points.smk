"""Reduce, predict and score the points, and gather their scores."""


# `reduce_<id>` saves what a reducer keeps, for every classifier. `<id>` saves the predictions.
for method in GRAPH.rules:

    rule:
        name:
            method
        input:
            GRAPH.job_inputs,
        output:
            touch(f"{RESULTS}/jobs/{method}/{{dataset}}.{{job}}.{{turn}}"),
        log:
            f"{RESULTS}/logs/{method}/{{dataset}}.{{job}}.{{turn}}.log",
        benchmark:
            f"{RESULTS}/jobs/{method}/{{dataset}}.{{job}}.{{turn}}.usage.tsv"
        # Later steps go first, so that a stopped study has whole results.
        priority: int(not method.startswith("reduce_"))
        threads: GRAPH.threads
        resources:
            mem_mb=GRAPH.memory_mb,
            runtime=GRAPH.minutes,
        run:
            RUN.perform(wildcards.job, threads, log)


rule score:
    localrule: True
    input:
        GRAPH.to_score,
    output:
        touch(f"{RESULTS}/scored/{{dataset}}.{{key}}.{{stamp}}"),
    log:
        f"{RESULTS}/logs/score/{{dataset}}.{{key}}.{{stamp}}.log",
    priority: 2
    run:
        RUN.score(wildcards.key, output, log)


rule collect_scores:
    localrule: True
    input:
        GRAPH.stamps,
    output:
        SCORES,
    log:
        f"{RESULTS}/logs/collect_scores.log",
    run:
        step("experiment.collect:collect", PLAN, log=log)
