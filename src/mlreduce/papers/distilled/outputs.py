"""The outputs on the distilled model."""

from mlreduce.report.chapter import Chapter

CHAPTER = Chapter(
    __package__,
    place=68,
    title="Distilled model",
    sections={"distilled": "The distilled model"},
    introduction="Our distilled model spends a budget of bytes on word weights and on kept rows.",
)
_table = CHAPTER.table
_table("distilled_metrics", "Every metric, beside the linear baseline", ".evidence:metrics")
_table("distilled_ablation", "Ablation of the distilled model", ".evidence:ablation")
_table("distilled_scores", "The distilled model by dataset", ".evidence:scores")
_table("distilled_costs", "Its sizes and times", ".evidence:costs")
