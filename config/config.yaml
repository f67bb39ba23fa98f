# The defaults. A study (config/studies/) overrides them, and your --configfile or --config both.
# README.md in this folder explains each key.
study: standard
datasets: all
methods: all
mirror: null
offline: false
data_folder: data
finished_only: false
reuse: null
publish_to: data/reference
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

# The costly controls and the curves run on these; every one is a single block.
small_datasets: [3s-bbc1000, 3s-inter3000, emotions, flags, foodtruck, genbase, medical, Stackex_coffee]
# Our own methods were developed on these, so the report shows the others apart.
development_datasets: [3s-bbc1000, bibtex, emotions, enron, foodtruck, medical, rcv1subset1, Stackex_chess, Yahoo_Arts, yeast]

ranking:
  datasets: &ranked [enron, medical, bibtex, LLOG-F, SLASHDOT-F, 3s-bbc1000, 3s-guardian1000, 3s-reuters1000, Stackex_coffee, Stackex_chess, Stackex_philosophy]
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
  long-search:
    methods: [ml-knn-paris]
    parameter: max_evaluations
    values: [250, 2000, 10000]
    split: cv
    folds: 2
    datasets: all
  keep:
    methods: [compact-ml-knn, compact-random]
    parameter: keep
    values: [0.05, 0.1, 0.25, 0.5, 1]
    split: cv
    folds: 3
    datasets: all

# The target `grid`: each reducer, at each size if it takes one, in front of each classifier.
# For `coreset` and the rankers of features, `keep` is a share of the bytes.
grid:
  datasets: all
  reducers: [random, k-means, mchen, mrsp1, mlul, compact, rus, mrhc, mrsp3, br-enn, br-cnn, lp-cnn, mltl, ml-knn-is, coop, hdlsbo, hdlssm, mlenn, edited-knn,
    coreset, coreset-rows, k-center, herding, facility-location, el2n, ccs, stratified, acc2-br, ig-br, chi2-br]
  # These keep another share than they are told to, so they get a random control of their own.
  inexact: [rus, mrsp1]
  keep: [0.02, 0.1, 0.25, 0.5]
  classifiers: [ml-knn, vote, linear]
  # These are spared the weakest classifier and the costliest size.
  narrow:
    reducers: [coreset, coreset-rows, k-center, herding, facility-location, el2n, ccs, stratified, acc2-br, ig-br, chi2-br]
    keep: [0.02, 0.1, 0.25]
    classifiers: [vote, linear]
  large_folds: 2
  # These have under 4,000 rows, but ten folds of them would cost as much as half the large ones.
  also_large: [enron, SLASHDOT-F, Stackex_chess, Stackex_philosophy, yeast]
  evaluations: 10000

# The target `readings`: the PARIS paper's methods, with one open choice changed at a time.
readings:
  # Five of one block, and five of several.
  datasets: [3s-bbc1000, emotions, flags, foodtruck, medical, enron, GnegativePseAAC, LLOG-F, SLASHDOT-F, Stackex_chess]
  methods: [ml-knn, ml-knn-is, ml-knn-paris, ml-knn-paris-lk, br, br-paris, cc, cc-paris, lp, mlaram, rakel-d, coop, hdlsbo, rus]
  folds: 2
  evaluations: 10000
  changes:
    uniform:
      label: Uniform start
      settings: {ml-knn-paris: &uniform {init: uniform}, ml-knn-paris-lk: *uniform, br-paris: *uniform, cc-paris: *uniform}
    negatives:
      label: Three negatives a positive
      settings: {ml-knn-paris: &more {negatives: 3}, ml-knn-paris-lk: *more, br-paris: *more, cc-paris: *more}
    counts:
      label: Counts over selected cells
      settings: {ml-knn-paris: &counts {estimator__counts: selected}, ml-knn-paris-lk: *counts}
    own-neighbour:
      label: k = 3, own neighbour
      settings:
        ml-knn: {k: 3, include_self: true}
        ml-knn-paris: &three {estimator__k: 3, estimator__include_self: true}
        ml-knn-paris-lk: *three
        ml-knn-is: *three
        coop: *three
        hdlsbo: *three
        rus: *three
    labelled-rows:
      label: Unlabelled rows dropped
      drop_unlabelled: true
      # The other eight have no such row.
      datasets: [LLOG-F, Stackex_chess]
    chain-rows:
      label: Chain on rows with any cell
      settings: {cc-paris: {estimator__rows: any}}
    shared-neighbours:
      label: Local k from shared neighbours
      settings: {ml-knn-paris-lk: {estimator__local_k: false}}
    per-label:
      label: Per-label search
      settings: {ml-knn-paris-lk: &apart {search: per-label}, br-paris: *apart}
    cart:
      label: LP on CART
      settings: {lp: {estimator: {class: sklearn.tree.DecisionTreeClassifier}}}

# Each is a target of its own name.
experiments:
  # What PARIS adds to ML-kNN under each distance, and with a row as its own neighbour or not.
  distances:
    first_folds: 2
    axes:
      method: [ml-knn, ml-knn-tuned, ml-knn-paris]
      distance:
        range: {}
        unscaled: {settings: {metric: unscaled}}
        best: {settings: {metric: auto}}
      counting:
        others: {}
        itself: {settings_of: {ml-knn: &itself {include_self: true}, ml-knn-tuned: *itself, ml-knn-paris: {estimator__include_self: true}}}
  # The readings that bring CC(PARIS) near print on small datasets, on large ones.
  chains:
    method: cc-paris
    first_folds: 1
    datasets: [bibtex, Corel5k, OHSUMED-F, rcv1subset4, Stackex_chemistry, Stackex_cooking, Stackex_cs, Yahoo_Science]
    axes:
      reading:
        default: {}
        chain-rows: {settings: {estimator__rows: any}}
        uniform: {settings: {init: uniform}}
  # The coreset before learners that it was not chosen with, and on noisy labels.
  transfer:
    keep: 0.1
    first_folds: 5
    large_folds: 1
    axes:
      label_noise: [0, 0.2]
      classifier: [linear, vote, br]
      method: [coreset, coreset-rows, random]
  # The feature rankers before stronger classifiers.
  rankers:
    first_folds: 3
    datasets: *ranked
    axes:
      classifier: [ml-knn, vote, linear]
      keep: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
      method: {acc2-br, ig-br, relieff-br, acc2-lp, ig-lp, relieff-lp, chi2-br, ppt-mi, scls, random-ranking, all-features: {keep: 1}}
