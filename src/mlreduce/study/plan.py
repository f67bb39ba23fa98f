"""A study before it runs: its checked config, its jobs, and which of them need not run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mlreduce.errors import unknown
from mlreduce.methods import Method
from mlreduce.study.config import resolve
from mlreduce.study.costs import duration, job_seconds
from mlreduce.study.datasets import choose_datasets, dataset_names
from mlreduce.study.design import Design, chosen_methods, curve_points
from mlreduce.study.first_version import unusable_results
from mlreduce.study.identity import users_code
from mlreduce.study.job import Job
from mlreduce.study.registry import check, registry
from mlreduce.study.reuse import Earlier, earlier_folders


class Plan:
    def __init__(self, user_config: Mapping[str, Any]) -> None:
        users_code.cache_clear()
        self.config = config = resolve(user_config)
        self.results, self.figures = f"results/{config['name']}", f"figures/{config['name']}"
        self.registry = registry(config)
        self.methods = chosen_methods(config, self.registry)
        self._check_dataset_names()
        for method in self._changed_methods("curves" in user_config):
            check(method)
        self.sources, self.missing = choose_datasets(config)
        self.jobs = list(Design(config, self.registry, self.sources).jobs())
        # Asking for the keys fixes them, so that a job notices a later edit of a user's module.
        self.by_key = {job.key: job for job in self.jobs}
        # The folder that holds the scores of each job that need not run.
        self.reused: dict[str, Earlier] = {}
        for folder in reversed(earlier_folders(config, Path(self.results))):
            for job in self.jobs:
                usable = folder.holds(job) and not (
                    config["fill_holes"] and folder.has_holes(job.key)
                )
                if usable and not Path(job.predicted).is_file():
                    self.reused[job.key] = folder

    def _check_dataset_names(self) -> None:
        config = self.config
        lists = [config["development_datasets"], config["small_datasets"]]
        lists += [config["ranking"]["datasets"], config["ranking"]["holdout_datasets"]]
        lists += [curve["datasets"] for curve in config["curves"].values()]
        known = [*dataset_names(config), "all", "small"]
        for name in (name for names in lists for name in names if name not in known):
            raise unknown("dataset", name, known)

    def _changed_methods(self, with_curves: bool) -> list[Method]:
        """Those with the user's arguments. Checking imports them, so the others are spared."""
        config = self.config
        names = self.methods if config["base_learner"] else []
        methods = [
            self.registry[name] for name in (*names, *config["own_methods"], *config["settings"])
        ]
        for curve in config["curves"].values() if with_curves else []:
            for name in curve["methods"]:
                methods += curve_points(name, curve, self.registry)
        return methods

    def is_reused(self, job: Job) -> bool:
        return job.key in self.reused

    def is_finished(self, job: Job) -> bool:
        return self.is_reused(job) or Path(job.predicted).is_file()

    def summary(self) -> str:
        waiting = [job for job in self.jobs if not self.is_finished(job)]
        notes = [f"Left out: {why}" for why in self.missing.values()]
        if self.reused or self.config["reuse"]:
            notes.append(f"{len(self.reused)} jobs are reused.")
        if waiting and unusable_results(Path(self.results)):
            notes.append(f"{self.results} has older results without a study.json. They run again.")
        lines = [
            f"Study {self.config['name']}",
            f"Datasets ({len(self.sources)}): {', '.join(self.sources)}",
            f"Methods ({len(self.methods)}): {', '.join(self.methods)}",
            *notes,
            f"{len(waiting)} of {len(self.jobs)} jobs are not finished: "
            f"roughly {duration(sum(map(job_seconds, waiting)))} of processor time.",
        ]
        return "\n".join(lines)
