"""The outputs on the grid."""

from mlreduce.report.chapter import Chapter

CHAPTER = Chapter(
    __package__,
    place=60,
    page="benchmark",
    title="Benchmark",
    sections={"grid": "Reducers at equal sizes"},
    notebooks={"5_reducers_against_random": "Which reducers beat random rows?"},
    introduction="Each reducer of rows runs before each classifier, beside as many random rows.",
)
_table, _figure = CHAPTER.table, CHAPTER.figure
_figure("grid_rows", "Quality against the rows kept", ".curves:against_rows")
_figure("grid_bytes", "Quality against bytes", ".curves:against_bytes")
_figure("grid_gain_intervals", "Gains over random rows", ".gains:intervals")
_table("grid_best", "The best tenth of the rows", ".ranks:best")
_table("grid_ranks", "Ranks at equal sizes", ".ranks:at_equal_sizes")
_table("grid_gains", "Every gain over random rows", ".gains:table")
