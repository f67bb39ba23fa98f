# The files beside this one were stored by commit 466a4cc. With that commit installed, run here:
#   snakemake --snakefile CHECKOUT/Snakefile --cores 1 results/old/study.json --configfile config.yaml
study: demo
name: old
datasets: [generated-dense, table]
methods: [ml-knn, ml-knn-paris, ml-knn-random, br, acc2-br, logistic]
folds: 2
seed: 3
evaluations: {knn: 120}
settings:
  ml-knn-paris: {alpha: 0.4, estimator__k: 5}
own_datasets:
  table: {path: table.csv, labels: [x, y]}
own_methods:
  logistic: {class: sklearn.linear_model.LogisticRegression, label: Logistic}
ranking: {percents: [30, 60], holdout_datasets: [table]}
curves:
  p-undersampling: {datasets: []}
  p-uniform: {datasets: []}
  alpha: {datasets: [table], values: [0, 1]}
  k: {datasets: []}
  budget: {datasets: []}
