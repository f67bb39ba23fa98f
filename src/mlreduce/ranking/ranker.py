"""Ranking features, and cutting a ranking."""

from mlreduce.reducers.features.ranker import FeatureRanker
from mlreduce.reducers.reduction import top_features

__all__ = ["FeatureRanker", "top_features"]
