# Snakemake finds this through the link `profiles` beside the Snakefile.
keep-going: true
show-failed-logs: true
scheduler: greedy
quiet: [reason]
# A rule's `run` only waits for a forked process, so it needs no Snakemake of its own.
force-use-threads: true
# Snakemake's lock outlives a kill. The workflow takes one that does not, so the same command resumes.
nolock: true
rerun-incomplete: true
