# The papers' protocol on all 45 datasets, for a cluster: config.yaml's budgets and sweeps, uncut.
threads: 10
