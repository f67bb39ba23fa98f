# snakemake --workflow-profile slurm --config study=full
# The rules set memory and time from each dataset's size, and raise them on every retry.
executor: slurm
jobs: 100
cores: 1000
retries: 2
latency-wait: 60
# Where the cluster needs them, add slurm_partition and slurm_account here.
default-resources:
  mem_mb: 2000
  runtime: 30
keep-going: true
show-failed-logs: true
scheduler: greedy
quiet: [reason]
force-use-threads: true
nolock: true
rerun-incomplete: true
