# The files beside this one were stored by commit 3a5cc04. With that commit installed, run here
# `snakemake --snakefile CHECKOUT/Snakefile --cores 1 TARGET --configfile config.yaml` for the
# targets `results/old/curves.csv`, `grid` and `readings`.
study: demo
name: old
datasets: [table]
methods: [ml-knn, ml-knn-paris, ml-knn-is, ml-knn-random, br, rus, k-means, acc2-br, all-features, logistic, rus-br]
folds: 2
seed: 3
evaluations: {knn: 120}
settings:
  ml-knn-paris: {alpha: 0.4, estimator__k: 5}
own_datasets:
  table: {path: table.csv, labels: [x, y]}
own_methods:
  logistic: {class: sklearn.linear_model.LogisticRegression, label: Logistic}
  rus-br: {reducer: rus, keep: 0.8, classifier: br}
ranking: {percents: [30, 60], holdout_datasets: [table]}
curves:
  alpha: {datasets: [table], values: [0, 1]}
grid: {datasets: [table], keep: [0.25, 0.5], classifiers: [ml-knn, br], evaluations: 120}
readings:
  datasets: [table]
  methods: [ml-knn, ml-knn-paris]
  evaluations: 120
