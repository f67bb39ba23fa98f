"""Download, convert and split each dataset, once."""

import re
from dataclasses import asdict

from mlreduce.study.datasets import downloads_folder
from mlreduce.study.scheduling import command

SOURCES = {source.stem: source for source in PLAN.sources.values()}
CONVERTED = next(iter(SOURCES.values())).folder
PLACES = {"downloads": downloads_folder(PLAN.config), "mirror": PLAN.config["mirror"]}
# A step's messages go to its log and to the terminal.
SHOWN = "2>&1 | tee {log:q} >&2"


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


class Untracked:
    """Commands by wildcard. As params, a moved mirror or Python would rerun finished steps."""

    def __init__(self, make):
        self.make = make

    def __format__(self, name):
        return self.make(name)


DOWNLOAD = Untracked(
    lambda stem: command("download", name=SOURCES[stem].name, offline=PLAN.config["offline"], **PLACES)
)
CONVERT = Untracked(lambda stem: command("convert", source=asdict(SOURCES[stem]), **PLACES))
SPLIT = Untracked(lambda stem: command("folds", **PLAN.folds[f"{RESULTS}/folds/{stem}.npz"]))


rule download:
    localrule: True
    output:
        temp(touch(f"{CONVERTED}/{{stem}}.fetched")),
    log:
        f"{CONVERTED}/logs/{{stem}}.download.log",
    shell:
        "{DOWNLOAD:{wildcards.stem}} " + SHOWN


rule convert:
    input:
        lambda w: ancient(rules.download.output) if SOURCES[w.stem].kind == "catalogue" else [],
    output:
        f"{CONVERTED}/{{stem}}.npz",
        f"{CONVERTED}/{{stem}}.json",
    wildcard_constraints:
        stem=one_of(SOURCES),
    log:
        f"{CONVERTED}/logs/{{stem}}.convert.log",
    resources:
        mem_mb=lambda w, attempt: SOURCES[w.stem].convert_mb * attempt,
        runtime=lambda w, attempt: 20 * attempt,
    shell:
        "{CONVERT:{wildcards.stem}} " + SHOWN


rule folds:
    localrule: True
    input:
        lambda w: ancient(PLAN.folds[f"{RESULTS}/folds/{w.stem}.npz"]["data"]),
    output:
        f"{RESULTS}/folds/{{stem}}.npz",
    log:
        f"{RESULTS}/logs/folds/{{stem}}.log",
    shell:
        "{SPLIT:{wildcards.stem}} " + SHOWN
