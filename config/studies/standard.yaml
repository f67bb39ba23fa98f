# All 45 datasets at the full budgets, with fewer folds and sweeps than the full study.
large_folds: {br-paris: 2, cc-paris: 2, ml-knn-paris-lk: 2}

curves:
  p-undersampling:
    datasets: &swept [3s-bbc1000, 3s-inter3000, emotions, enron, flags, foodtruck, genbase, LLOG-F, medical, PlantPseAAC, Stackex_chess, Stackex_coffee, Water-quality, yeast]
  p-uniform:
    datasets: *swept
  alpha:
    datasets: *swept
  k:
    datasets: *swept
  long-search:
    # Those under 10,000 rows.
    datasets: [small, 3s-guardian1000, 3s-reuters1000, bibtex, Corel5k, enron, GnegativePseAAC, LLOG-F, PlantPseAAC, rcv1subset1, rcv1subset2, rcv1subset3, rcv1subset4, rcv1subset5, SLASHDOT-F, Stackex_chemistry, Stackex_chess, Stackex_cs, Stackex_philosophy, Water-quality, Yahoo_Arts, Yahoo_Health, Yahoo_Reference, Yahoo_Science, yeast]
  keep:
    datasets: [Corel5k, genbase, LLOG-F, OHSUMED-F, PlantPseAAC, SLASHDOT-F, Stackex_philosophy, Water-quality, Yahoo_Science]
