"""The outputs on the coreset."""

from mlreduce.report.chapter import Chapter

CHAPTER = Chapter(
    __package__,
    place=55,
    page="benchmark",
    title="Benchmark",
    sections={"coreset": "Rows, features or both?"},
    introduction="The grid's reducers meet at equal bytes, which may buy rows, features or both.",
    question="What should I use?",
)
CHAPTER.figure("coreset_overview", "What a smaller dataset costs", ".overview:figure")
CHAPTER.table("coreset_means", "The same in numbers", ".overview:table")
CHAPTER.figure("coreset_cut", "Cut rows, features or both?", ".figure:what_to_cut")
CHAPTER.table("coreset_shares", "The quality that is kept, by dataset", ".tables:shares")
CHAPTER.table("coreset_rivals", "The coreset against each rival at equal bytes", ".tables:rivals")
CHAPTER.table("coreset_learners", "Other learners, and noisy labels", ".tables:learners")
