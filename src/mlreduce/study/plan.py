"""From a config to its jobs. A job's folder is named by a digest of all that its result depends on.

So a change of settings or code leads to a new folder, and nothing else makes a job run again.
"""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from mlreduce.errors import InputError, unknown
from mlreduce.fingerprint import code_digest, digest, file_digest, source_file
from mlreduce.methods.specs import build, with_settings
from mlreduce.results.storage import load_json
from mlreduce.study.code import job_code
from mlreduce.study.config import resolve
from mlreduce.study.costs import START_UP_SECONDS, duration, fold_seconds
from mlreduce.study.datasets import Source, choose_datasets, dataset_names, file_name
from mlreduce.study.job import Job, derived_seed
from mlreduce.study.registry import registry


class Plan:
    def __init__(self, user_config: Mapping[str, Any]) -> None:
        self.config = config = resolve(user_config)
        self.results, self.figures = f"results/{config['name']}", f"figures/{config['name']}"
        self.registry = registry(config)
        self.sources, self.missing = choose_datasets(config)
        self.methods = self._chosen_methods()
        # The arguments of the step that writes each folds file.
        self.folds: dict[str, dict[str, Any]] = {}
        self._scoring = code_digest(["mlreduce.study.scoring"])[:6]
        self._splitting = [
            file_digest(source_file(f"mlreduce.{part}.folds")) for part in ("datasets", "study")
        ]
        # Checking imports the estimators, which the built-in curves need not wait for.
        self._check_curves = "curves" in user_config
        self._check_names(config["development_datasets"])
        self._codes: dict[str, str] = {}
        self.jobs = [*self._method_jobs(), *self._ranking_jobs(), *self._curve_jobs()]
        # Jobs whose scores another folder already holds, with the seconds that they took.
        self.reused: dict[str, float] = {}
        if config["reuse"]:
            if Path(config["reuse"]).resolve() == Path(self.results).resolve():
                raise InputError(f"reuse: {self.results} is this study's own folder. Use a copy.")
            if not Path(config["reuse"], "study.json").is_file():
                raise InputError(f"reuse: {config['reuse']} holds no study.json.")
            self.reused = load_json(Path(config["reuse"], "study.json"), "study")["jobs"]

    def is_reused(self, job: Job) -> bool:
        return job_key(job) in self.reused

    def is_finished(self, job: Job) -> bool:
        return self.is_reused(job) or Path(job.output).is_file()

    def _chosen_methods(self) -> list[str]:
        asked = set(self.config["methods"])
        for name in sorted(asked - {"all", *self.registry}):
            raise unknown("method", name, self.registry)
        chosen = set(self.registry) if "all" in asked else asked
        chosen |= {self.registry[name].sized_like or name for name in chosen}
        return [name for name in self.registry if name in chosen]

    def _check_names(self, names: list[str]) -> None:
        known = [*dataset_names(self.config), "all", "small"]
        for name in names:
            if name not in known:
                raise unknown("dataset", name, known)

    def _among(self, names: list[str], method: str | None = None) -> list[Source]:
        """The study's datasets among these. A method asked for by name runs on all of them."""
        names = [*names, *self.config["small_datasets"]] if "small" in names else names
        self._check_names(names)
        everywhere = "all" in names or method in self.config["methods"]
        return [source for name, source in self.sources.items() if everywhere or name in names]

    def _protocol(self, source: Source, kind: str) -> dict[str, Any]:
        config, is_holdout = self.config, kind == "holdout"
        return {
            "kind": kind,
            "folds": config["ranking"]["holdout_repeats"] if is_holdout else config["folds"],
            "stratified": config["stratified"] and not is_holdout,
            "drop_unlabelled": config["drop_unlabelled"],
            "seed": derived_seed(config["seed"], source.name),
        }

    def _code(self, job: Job) -> str:
        runs = digest([job.estimators[0], job.classifier])
        if runs not in self._codes:
            self._codes[runs] = job_code(job.estimators[0], job.classifier)
        return self._codes[runs]

    def _job(self, stage: str, source: Source, method: str, kind: str, **fields: Any) -> Job:
        protocol = self._protocol(source, kind)
        split_key = digest([source.key, protocol, self._splitting])
        folds = f"{self.results}/folds/{file_name(source.name)}.{kind}.{split_key}.npz"
        self.folds[folds] = {"data": source.converted, "protocol": protocol, "output": folds}
        count = 1 if kind == "inner" else protocol["folds"]
        fields = {"variant": kind, "estimators": [self.registry[method].estimator], **fields}
        fields["n_folds"] = min(count, fields.get("n_folds") or count)
        job = Job(
            stage, source.name, method, data=source.converted, folds=folds,
            seed=self.config["seed"], **fields,
        )  # fmt: skip
        job = replace(job, code=self._code(job))
        located = {"data": None, "folds": split_key, "sized_like": _key_of(job.sized_like)}
        key = digest(asdict(job) | located)
        name = ".".join(map(file_name, (source.name, job.variant, key)))
        folder = f"{self.results}/{stage}s/{file_name(method)}/{name}"
        return replace(job, output=f"{folder}/scores.{self._scoring}.json")

    def _method_jobs(self) -> Iterator[Job]:
        for name in self.methods:
            method = self.registry[name]
            if method.ranks_features:
                continue
            for source in self._among(["small" if method.small_only else "all"], name):
                like = (
                    method.sized_like
                    and self._job("method", source, method.sized_like, "cv").output
                )
                yield self._job("method", source, name, "cv", sized_like=like)

    def _ranking_jobs(self) -> Iterator[Job]:
        ranking, classifier = self.config["ranking"], self.registry["ml-knn"].estimator
        for name in self.methods:
            if not self.registry[name].ranks_features:
                continue
            percents = [100] if name == "all-features" else ranking["percents"]
            for kind, sources in (
                ("cv", self._among([*ranking["datasets"], *self.config["own_datasets"]], name)),
                ("holdout", self._among(ranking["holdout_datasets"])),
            ):
                for source in sources:
                    yield self._job(
                        "ranking", source, name, kind, values=percents, classifier=classifier
                    )

    def _curve_jobs(self) -> Iterator[Job]:
        for variant, curve in self.config["curves"].items():
            for name in curve["methods"]:
                if name not in self.registry:
                    raise unknown(f"method in curve {variant}", name, self.registry)
                base = with_settings(self.registry[name].estimator, curve.get("settings", {}))
                values = curve["values"]
                fields = {
                    "variant": variant,
                    "values": values,
                    "estimators": [with_settings(base, {curve["parameter"]: v}) for v in values],
                    "n_folds": curve.get("folds"),
                }
                if self._check_curves:
                    build(fields["estimators"])
                for source in self._among(curve["datasets"]) if name in self.methods else []:
                    yield self._job("curve", source, name, curve["split"], **fields)

    def seconds(self, job: Job) -> float:
        cost, source = self.registry[job.method].cost, self.sources[job.dataset]
        budgets = (estimator["args"].get("max_evaluations") for estimator in job.estimators)
        return START_UP_SECONDS + job.n_folds * sum(fold_seconds(cost, source, b) for b in budgets)

    def summary(self, cores: int) -> str:
        waiting = [job for job in self.jobs if not self.is_finished(job)]
        estimate = duration(sum(map(self.seconds, waiting)) / max(1, cores))
        lines = [
            f"Study {self.config['name']}",
            f"Datasets ({len(self.sources)}): {', '.join(self.sources)}",
            f"Methods ({len(self.methods)}): {', '.join(self.methods)}",
            *(f"Left out: {why}" for why in self.missing.values()),
            f"{len(waiting)} of {len(self.jobs)} jobs are not finished: "
            f"roughly {estimate} on {cores} core{'s' * (cores != 1)}.",
        ]
        return "\n".join(lines)


def _key_of(output: str | None) -> str | None:
    return output and Path(output).parent.suffix[1:]


def job_key(job: Job) -> str:
    return f"{_key_of(job.output)}{Path(Path(job.output).stem).suffix}"
