# Snakemake finds this through the link `profiles` beside the Snakefile.
keep-going: true
show-failed-logs: true
scheduler: greedy
# Every file is written whole or not at all, so after a kill the same command can simply resume.
nolock: true
rerun-incomplete: true
