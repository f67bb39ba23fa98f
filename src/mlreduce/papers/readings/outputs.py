"""The outputs on the readings."""

from mlreduce.report.chapter import Chapter

CHAPTER = Chapter(
    __package__,
    place=50,
    title="Readings",
    sections={"readings": "Readings of PARIS"},
    introduction="The PARIS paper leaves choices open. Each reading changes one of ours.",
)
CHAPTER.table("readings_claims", "The claims under each reading", ".evidence:claims")
CHAPTER.table("readings_distances", "The distance from print, by blocks", ".distances:table")
