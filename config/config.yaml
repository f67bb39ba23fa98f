# The defaults. A study (config/studies/) overrides them, and your --configfile or --config both.
# docs/studies.md explains each key.
study: standard
datasets: all
methods: all
mirror: null
offline: false
data_folder: data
finished_only: false
reuse: null
fill_holes: false
threads: 5

seed: 0
folds: 10
repeats: 1
large_folds: {}
label_noise: 0
stratified: false
drop_unlabelled: false

# Fitness evaluations a block.
evaluations:
  knn: 10000      # ML-kNN(PARIS), IS and COOP
  local_k: 10000  # PARIS+LK
  trees: 10000    # BR(PARIS) and CC(PARIS)

base_learner: null
settings: {}
own_datasets: {}
own_methods: {}

# The dear controls and the curves run on these; every one is a single block.
small_datasets: [3s-bbc1000, 3s-inter3000, emotions, flags, foodtruck, genbase, medical, Stackex_coffee]
# CompactMLkNN was designed on these, so the report shows the others apart.
development_datasets: [3s-bbc1000, bibtex, emotions, enron, foodtruck, medical, rcv1subset1, Stackex_chess, Yahoo_Arts, yeast]

ranking:
  datasets: [enron, medical, bibtex, LLOG-F, SLASHDOT-F, 3s-bbc1000, 3s-guardian1000, 3s-reuters1000, Stackex_coffee, Stackex_chess, Stackex_philosophy]
  holdout_datasets: [enron, medical, bibtex]
  holdout_repeats: 5
  percents: [10, 20, 30, 40, 50, 60, 70, 80]

# `split: inner` is a hold-out within the first fold's training part; `cv` takes the first folds.
curves:
  p-undersampling:
    methods: [ml-knn-paris]
    parameter: p
    values: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
    split: inner
    datasets: all
  p-uniform:
    methods: [ml-knn-paris]
    settings: {init: uniform}
    parameter: p
    values: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
    split: inner
    datasets: all
  alpha:
    methods: [ml-knn-paris]
    parameter: alpha
    values: [0, 0.2, 0.4, 0.5, 0.6, 0.8, 1]
    split: inner
    datasets: all
  k:
    methods: [ml-knn-paris]
    parameter: estimator__k
    values: [1, 3, 5, 7, 10, 25, 50, 100]
    split: inner
    datasets: all
  budget:
    methods: [ml-knn-paris, ml-knn-paris-lk, br-paris, cc-paris, ml-knn-is, coop]
    parameter: max_evaluations
    values: [50, 250, 500, 2000, 10000]
    split: cv
    folds: 3
    datasets: small
  keep:
    methods: [compact-ml-knn, compact-random]
    parameter: keep
    values: [0.05, 0.1, 0.25, 0.5, 1]
    split: cv
    folds: 3
    datasets: all
