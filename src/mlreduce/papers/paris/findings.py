"""What the study finds about PARIS: its claims, where its gain comes from, and what that costs."""

from contextlib import suppress

from mlreduce import stats
from mlreduce.papers.paris import chain_tables, distances, sets
from mlreduce.papers.paris.claims import CLAIMS
from mlreduce.papers.paris.main_effects import shifts_by_part
from mlreduce.report import effects, names, notes
from mlreduce.report.findings import Finding, beside_f1, by_sign, claims_tally, joined, on_datasets
from mlreduce.report.study import NotApplicable, Study, possible
from mlreduce.report.table import with_interval

PLAIN, PARIS, TUNED = "ml-knn", "ml-knn-paris", "ml-knn-tuned"


def claims(study: Study) -> Finding:
    headline = claims_tally(study, "PARIS", CLAIMS)
    parts, counted = [], 0
    for plain, form in sets.WITH_PARIS.items():
        with suppress(NotApplicable):
            lead = effects.lead(study, form, plain, "f1")
            counted = counted or lead.effect.n
            cut = lead.budget is not None and lead.budget < names.FULL_BUDGET
            under = ", with a shortened search," if cut and lead.effect.estimate < 0 else ""
            change = f"{with_interval(lead.effect)}{on_datasets(lead.effect, counted)}"
            parts.append(f"of {study.label(plain)}{under} by {change}")
    text = f"On {names.counted(counted, 'dataset')}, PARIS changes the F1 {joined(parts)}."
    return Finding(headline, text if parts else "", "verdicts", ["paris_main_effects"])


def distance(study: Study) -> Finding:
    views = distances.readings(study)
    gains = {
        name: effects.lead(view, PARIS, PLAIN, "quality").effect for name, view in views.items()
    }
    clear = sum(gain.low > 0 for gain in gains.values())
    scores = {name: view.complete("quality", [PLAIN, PARIS]) for name, view in views.items()}
    first, best = next(iter(views)), max(views, key=lambda name: scores[name][PLAIN].mean())
    text = " ".join(
        f"With {name}, the mean of the three F1s goes from {scores[name][PLAIN].mean():.3f} to "
        f"{scores[name][PARIS].mean():.3f}, a gain of {with_interval(gains[name])}."
        for name in dict.fromkeys([first, best])
    )
    text += beside_f1(views[best], [PLAIN, PARIS])
    headline = (
        f"PARIS clearly improves ML-kNN's mean F1 under {clear} of {len(views)} ways to measure "
        "and count neighbours."
    )
    return Finding(headline, text, "controls_distance_means", ["controls_distances"])


def _gains_by_blocks(study: Study, plain: str) -> tuple[stats.Effect, stats.Effect]:
    """PARIS's gain in F1 on the datasets of one block, and on those of several."""
    gains = shifts_by_part(study, study.complete("f1", [sets.WITH_PARIS[plain], plain]))
    if not {"one block", "several blocks"} <= gains.keys():
        raise NotApplicable("This needs datasets of one block and of several.")
    return gains["one block"], gains["several blocks"]


def blocks(study: Study) -> Finding:
    gains = possible(sets.WITH_PARIS, lambda plain: _gains_by_blocks(study, plain))
    harmed = {study.label(plain): both for plain, both in gains.items() if both[1].high < 0}
    if not harmed:
        raise NotApplicable("On several blocks, PARIS clearly harms no classifier.")
    text = " ".join(
        f"For {label} the change in F1 is {with_interval(several)} on {several.n} such datasets, "
        f"and {with_interval(one)} on {one.n} of one block."
        for label, (one, several) in harmed.items()
    )
    headline = f"As we read it, PARIS harms {joined([*harmed])} on datasets split into blocks."
    with suppress(NotApplicable):
        text += f" {chain_tables.large_summary(study)}"
        return Finding(headline, text, "paris_main_effects", ["controls_chains"])
    return Finding(headline, text, "paris_main_effects")


def threshold(study: Study) -> Finding:
    beyond = effects.lead(study, PARIS, TUNED, "f1").effect
    headline = by_sign(
        beyond,
        "PARIS reaches a higher F1 than a moved decision threshold does.",
        "A moved decision threshold alone gives more F1 than PARIS.",
        "PARIS has no clear lead in F1 over a moved decision threshold.",
    )
    scores = study.complete("f1", [PLAIN, PARIS, TUNED, *study.methods("baseline")[:1]])
    if PLAIN not in scores:
        raise NotApplicable("There are no scores of plain ML-kNN.")
    means = scores.mean()
    text = (
        f"On {names.counted(len(scores), 'dataset')}, ML-kNN's mean F1 is {means[PLAIN]:.3f}; "
        f"{means[PARIS]:.3f} with PARIS; and {means[TUNED]:.3f} with all rows and one tuned "
        "threshold."
    )
    for baseline in means.index[3:]:
        text += f" {study.label(baseline)} has {means[baseline]:.3f}."
    text += f" PARIS's lead over the threshold is {with_interval(beyond)}"
    text += on_datasets(beyond, len(scores))
    with suppress(NotApplicable):
        macro = effects.lead(study, PARIS, TUNED, "f1_macro").effect
        text += f", and in macro-F1 {with_interval(macro)}{on_datasets(macro, beyond.n)}"
    text += f".{beside_f1(study, list(scores))}"
    return Finding(headline, text, "controls_means", ["controls_effects"])


def price(study: Study) -> Finding:
    metrics = ("hamming_loss", "ranking_loss", "subset_accuracy")
    leads = possible(metrics, lambda metric: effects.lead(study, PARIS, PLAIN, metric).effect)
    worse = [names.title(metric) for metric, lead in leads.items() if lead.high < 0]
    headline = f"PARIS makes ML-kNN's {joined(worse)} clearly worse."
    if not worse:
        headline = f"PARIS has no clear cost in {joined(list(map(names.title, leads)), 'or')}."
    counted, parts = next(iter(leads.values())).n, list[str]()
    for metric, lead in leads.items():
        before, after = study.complete(metric, [PLAIN, PARIS]).mean()
        change = f"from {before:.3f} to {after:.3f}{on_datasets(lead, counted)}"
        parts.append(f"{names.title(metric)} {'' if parts else 'goes '}{change}")
    text = f"On {names.counted(counted, 'dataset')}, its mean {joined(parts)}."
    return Finding(headline, text, "controls_means", ["controls_price_means"])


def size(study: Study) -> Finding:
    cells, rows = (study.means(share, [PARIS])[PARIS] for share in ("reduction", "row_reduction"))
    cells, rows = cells.align(rows, "inner")
    if cells.empty:
        raise NotApplicable("No dataset has both the cells and the rows that PARIS removes.")
    headline = "PARIS removes most rows." if rows.mean() > 0.5 else "PARIS keeps most rows."
    text = (
        f"For a single label it drops {cells.mean():.0%} of them, on average over "
        f"{names.counted(len(cells), 'dataset')}; {rows.mean():.0%} are dropped for every label, "
        "and so can be deleted."
    )
    return Finding(headline, text, "controls_means", ["controls_row_reduction"])


def budgets(study: Study) -> Finding:
    scored = set(study.scores["method"].unique())
    held = {form: budget for form in sets.PARIS_FORMS if (budget := study.budget(form))}
    held = {form: budget for form, budget in held.items() if form in scored}
    if not held:
        raise NotApplicable("No search of PARIS has a known budget.")
    full = f"{names.FULL_BUDGET:,} evaluations a block of rows"
    cut = {form: budget for form, budget in held.items() if budget < names.FULL_BUDGET}
    if not cut:
        text = f"Each had at least {full}. {notes.protocol(study)}"
        return Finding("No search's budget was cut.", text, "all_summary")
    parts = [
        f"{budget:,} for {joined([study.label(one) for one in cut if cut[one] == budget])}"
        for budget in sorted(set(cut.values()), reverse=True)
    ]
    text = (
        f"Of a full {full}, the study allows {'; '.join(parts)}. A claim that fails only under "
        "such a cut counts as inconclusive."
    )
    which = "The" if cut == held else "Some"
    evidence = "controls_budget" if (study.curves["curve"] == "budget").any() else "all_summary"
    return Finding(f"{which} searches were shortened.", text, evidence)


def in_short(study: Study) -> Finding:
    views = distances.readings(study)
    clear = [effects.lead(view, PARIS, PLAIN, "quality").effect.low > 0 for view in views.values()]
    scores = {name: view.complete("quality", [PLAIN, PARIS, TUNED]) for name, view in views.items()}
    means = {name: one.mean().reindex([PLAIN, PARIS, TUNED]) for name, one in scores.items()}
    first, best = next(iter(views)), max(views, key=lambda name: means[name][PLAIN])
    if any(one.isna().any() for one in means.values()):
        raise NotApplicable("The experiment `distances` lacks a method.")
    lead = "It lifts" if all(clear) else "Under some distances it lifts"
    headline = f"{lead} ML-kNN's F1" if any(clear) else "It does not clearly lift ML-kNN's F1"
    if all(one[TUNED] > one[PARIS] for one in means.values()):
        headline += f", {'but' if any(clear) else 'and'} one tuned threshold does better"
    plain, with_paris, tuned = means[first]
    text = (
        f"On {names.counted(len(scores[first]), 'dataset')} with {first}, ML-kNN's mean F1 is "
        f"{plain:.3f}, with PARIS {with_paris:.3f}, and with the threshold {tuned:.3f}."
    ) + beside_f1(views[first], [PLAIN, PARIS, TUNED])
    if best != first:
        before, after, _ = means[best]
        text += f" With {best}, PARIS takes the F1 from {before:.3f} to {after:.3f}."
    return Finding(f"{headline}.", text, "controls_distance_means")


ANSWERS = [in_short, threshold]
FINDINGS = [claims, distance, blocks, threshold, price, size, budgets]
