# Every rule on small generated data, offline. Its scores say nothing about the papers.
datasets: [generated-dense, generated-binary, generated-counts-skewed]
offline: true
folds: 3
evaluations:
  knn: 600
  local_k: 200
  trees: 100

small_datasets: [generated-binary]
development_datasets: []

ranking:
  datasets: [generated-binary, generated-counts-skewed]
  holdout_datasets: [generated-binary]
  holdout_repeats: 2

curves:
  p-undersampling: {datasets: &one [generated-dense]}
  p-uniform: {datasets: *one}
  alpha: {datasets: *one}
  k: {datasets: *one}
  budget: {datasets: *one, folds: 2, values: [50, 100, 200, 600, 2000]}
  # No generated dataset has several blocks.
  long-search: {datasets: [], values: [50, 600]}
  keep: {datasets: *one}

grid: {datasets: *one, evaluations: 600}
readings: {datasets: *one, evaluations: 100}
experiments:
  distances: {datasets: *one}
  chains: {datasets: *one}
  transfer: {datasets: *one, first_folds: 1}
  rankers: {datasets: [generated-binary], first_folds: 1, axes: {keep: [0.1, 0.4]}}
