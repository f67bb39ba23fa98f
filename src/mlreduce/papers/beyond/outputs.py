"""The outputs on the methods that neither paper has."""

from mlreduce.report.chapter import Chapter

_BESIDE = ["compact-ml-knn", "compact-random", "ml-knn-paris-auto"]

CHAPTER = Chapter(
    __package__,
    place=70,
    title="Compact model",
    sections={"beyond": "Beyond the papers"},
    introduction="Our compact ML-kNN keeps few rows, and chooses its distance and thresholds.",
)
_table, _figure = CHAPTER.table, CHAPTER.figure
_table("beyond_means", "The compact model beside its rivals", "by_method:means", _BESIDE, True)
_table("beyond_ablation", "Ablation of the compact model", ".compact:ablation")
_figure("beyond_rows_kept", "Quality against the rows kept", ".compact:rows_kept")
