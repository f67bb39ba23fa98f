# All 45 datasets, with budgets that let a laptop finish overnight.
evaluations:
  trees: 250
large_folds: {ml-knn-paris-lk: 2}

curves:
  p-undersampling:
    datasets: &swept [3s-bbc1000, 3s-inter3000, emotions, enron, flags, foodtruck, genbase, LLOG-F, medical, PlantPseAAC, Stackex_chess, Stackex_coffee, Water-quality, yeast]
  p-uniform:
    datasets: *swept
  alpha:
    datasets: *swept
  k:
    datasets: *swept
  keep:
    datasets: [Corel5k, genbase, LLOG-F, OHSUMED-F, PlantPseAAC, SLASHDOT-F, Stackex_philosophy, Water-quality, Yahoo_Science]
