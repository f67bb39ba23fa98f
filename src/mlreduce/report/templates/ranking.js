// The leaderboard's arithmetic. Entries are ranked on the datasets and folds that all of them have.

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const geometricMean = (values) => Math.exp(mean(values.map(Math.log)));
const scoredOn = (metric, entry, datasets) => datasets.filter((one) => metric.values[entry][one].length);
const hasAll = (metric, entry, datasets) => scoredOn(metric, entry, datasets).length === datasets.length;

// An entry's mean size over exactly these datasets, or null.
function sizeOf(measure, entry, datasets) {
  const values = measure ? datasets.map((one) => measure.values[entry][one]) : [];
  if (!values.length || values.includes(null)) return null;
  return measure.share ? mean(values) : geometricMean(values);
}

// The datasets that all of the `needed` entries have, if there are any. Of those, the set that
// keeps the most scores when the entries that lack a part of it are left out.
function commonDatasets(metric, entries, needed, datasets) {
  const ofNeeded = needed.reduce((held, entry) => scoredOn(metric, entry, held), datasets);
  const allowed = ofNeeded.length ? ofNeeded : datasets;
  const sets = new Map(entries.map((entry) => scoredOn(metric, entry, allowed)).map((set) => [`${set}`, set]));
  const scores = (set) => set.length * entries.filter((entry) => hasAll(metric, entry, set)).length;
  return [...sets.values()].reduce((best, set) => (scores(set) > scores(best) ? set : best), []);
}

// Places from 1, where the highest is best and equal values share a place.
function places(values) {
  const first = new Map(Array.from(Float64Array.from(values).sort(), (value, at) => [value, values.length - at]));
  return values.map((value) => first.get(value));
}

const RESAMPLES = 1000;

// The middle 95% of each entry's places, over seeded resamples of the datasets.
function placeRanges(scores) {
  const count = scores[0]?.length ?? 0;
  if (count < 2) return scores.map(() => null);
  let state = 1;
  const draw = () => Math.floor((count * (state = (state * 48271) % 2147483647)) / 2147483647);
  const drawn = Array.from({ length: RESAMPLES }, () => {
    const datasets = Array.from({ length: count }, draw);
    return places(scores.map((row) => datasets.reduce((sum, one) => sum + row[one], 0)));
  });
  return scores.map((_, entry) => {
    const sorted = Uint32Array.from(drawn, (resample) => resample[entry]).sort();
    return [sorted[0.025 * RESAMPLES], sorted[0.975 * RESAMPLES - 1]];
  });
}

// A reducer that is asked for a share may keep slightly more.
const SLACK = 1.1;

function rank(board, { metric, size, family, classifier, limit, datasets, missing }) {
  const isSmall = (entry, on) => !limit || (sizeOf(limit.of, entry, on) ?? Infinity) <= SLACK * limit.share;
  const wanted = [...board.entries.keys()].filter(
    (entry) =>
      (!family || board.entries[entry].family === family) &&
      (!classifier || board.entries[entry].classifier === classifier) &&
      isSmall(entry, scoredOn(metric, entry, datasets)),
  );
  const hasEveryFold = (entry) =>
    scoredOn(metric, entry, datasets).every((one) => metric.values[entry][one].length === metric.folds[one].length);
  const scored = wanted.filter((entry) => scoredOn(metric, entry, datasets).length && (missing !== "folds" || hasEveryFold(entry)));
  const needed = scored.filter((entry) => missing === "datasets" || board.entries[entry].own);
  const on = commonDatasets(metric, scored, needed, datasets);
  const whole = scored.filter((entry) => hasAll(metric, entry, on));
  const shown = whole.filter((entry) => isSmall(entry, on));
  // By dataset, which of its numbers of folds all the shown entries reach.
  const levels = on.map((one) => Math.min(...shown.map((entry) => metric.values[entry][one].length)) - 1);
  const sign = metric.loss ? -1 : 1;
  const scores = shown.map((entry) => on.map((one, at) => sign * metric.values[entry][one][levels[at]]));
  const [placed, ranges] = [places(scores.map(mean)), placeRanges(scores)];
  const ranked = shown.map((entry, at) => ({
    ...board.entries[entry],
    ...Object.fromEntries(board.sizes.map((measure) => [measure.key, sizeOf(measure, entry, on)])),
    size: sizeOf(size, entry, on),
    score: sign * mean(scores[at]) + 0,
    place: placed[at],
    range: ranges[at],
  }));
  const leftOut = wanted
    .filter((entry) => !whole.includes(entry))
    .map((entry) => ({ ...board.entries[entry], held: scoredOn(metric, entry, datasets).length }));
  return { ranked, on, leftOut, folds: on.map((one, at) => metric.folds[one][levels[at]]) };
}
