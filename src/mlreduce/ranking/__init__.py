"""The public import path of the feature rankers."""
