"""A study before it runs: its checked config, its entries, and the jobs that they still need."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from mlreduce.catalogue.configured import check, configured
from mlreduce.errors import InputError
from mlreduce.experiment import shorthands
from mlreduce.experiment.axes import Entry, Experiment, among, expand
from mlreduce.experiment.config import resolve
from mlreduce.experiment.costs import duration, job_seconds
from mlreduce.experiment.datasets import choose_datasets
from mlreduce.experiment.identity import users_code
from mlreduce.experiment.jobs import Job, deal
from mlreduce.experiment.reuse import Reused
from mlreduce.experiment.store import Store
from mlreduce.experiment.terminal import listed

USUAL_TARGETS = ("scores", "curves")
_MOST_EXPLAINED = 2
# Checking arguments imports every estimator, which a config without these keys is spared.
_WITH_ARGUMENTS = {"base_learner", "settings", "own_methods", "curves", "readings", "experiments"}


class Plan:
    """`entries` and `all_jobs` are those of every target; `jobs` are those of the wanted ones.

    `experiments`, if given, stand in place of the config's, under the target `scores`.
    """

    def __init__(
        self,
        user_config: Mapping[str, Any],
        targets: Collection[str] = USUAL_TARGETS,
        store: Store | None = None,
        experiments: Iterable[Experiment] | None = None,
    ) -> None:
        users_code.cache_clear()
        self.config = config = resolve(user_config)
        self.store = store or Store(f"results/{config['name']}")
        self.methods = configured(config)
        self.chosen = shorthands.chosen_methods(config, self.methods)
        among([*config["development_datasets"], *config["small_datasets"]], config)
        self.sources, self.missing = choose_datasets(config)
        makers = shorthands.experiments(config)
        if experiments is not None:
            makers = {"scores": lambda *_: iter(experiments)}
        self.entries: list[Entry] = []
        self._faults: dict[str, InputError] = {}
        for target, make in makers.items():
            try:
                self.entries += self._expanded(target, make(config, self.methods))
            except InputError as fault:
                # Settings that suit the study may not suit the grid. That stops only its target.
                self._faults[target] = fault
        self._has_arguments = any(user_config.get(key) for key in _WITH_ARGUMENTS)
        self.reused = Reused(config, Path(self.store.folder))
        folds = ((entry, fold) for entry in self.entries for fold in range(entry.folds))
        self.all_jobs = deal(each for each in folds if not self.reused.row(*each))
        self.want(targets)

    def want(self, targets: Collection[str]) -> None:
        self.targets, config = set(targets), self.config
        for target in (each for each in self._faults if each in (*targets, *USUAL_TARGETS)):
            raise self._faults[target]
        if self._has_arguments:
            changed = [self.methods[name] for name in (*config["own_methods"], *config["settings"])]
            for method in {id(m): m for m in (*changed, *(e.method for e in self.wanted))}.values():
                check(method)
        runs = not config["finished_only"]
        self.jobs = [job for job in self.all_jobs if runs and job.targets & self.targets]

    def _expanded(self, target: str, experiments: Iterable[Experiment]) -> list[Entry]:
        known = (self.config, self.methods, list(self.sources.values()))
        return [entry for one in experiments for entry in expand(one | {"target": target}, *known)]

    @property
    def wanted(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.target in self.targets]

    def is_finished(self, job: Job) -> bool:
        return all(self.store.has(job.step, *run) for run in job.runs)

    def summary(self) -> str:
        waiting = [job for job in self.jobs if not self.is_finished(job)]
        notes = [f"Left out: {why}" for why in self.missing.values()]
        if len(notes) > _MOST_EXPLAINED:
            where = "The report's page of provenance says where to get them."
            notes = [listed("Left out, as not on disk", list(self.missing)), where]
        to_fit = dict.fromkeys(job.method for job in waiting if job.step != "reduction")
        done = dict.fromkeys(one.method.id for one in self.wanted if one.method.id not in to_fit)
        groups = {
            "Datasets": dict.fromkeys(self.sources),
            "Reused or finished": done,
            "To fit": to_fit,
        }
        time = f": roughly {duration(sum(map(job_seconds, waiting)))} of processor time"
        lines = [
            f"Study {self.config['name']}",
            *(listed(title, list(names)) for title, names in groups.items() if names),
            *notes,
            f"{len(waiting)} of {len(self.jobs)} jobs are not finished{time if waiting else ''}.",
        ]
        return "\n".join(lines)
