// Tags texts with a file that mlreduce trained, in Node 18 or a browser. It needs no package.
//
//     const tagger = await Tagger.load("model.tagger");   // a path in Node, a URL, or bytes
//     tagger.tag("Why is my bread flat?");

const MAGIC = "mlrtag", VERSION = 1, WORD_RULE = 2, ZERO = 32;
const MOST_BYTES = 2 ** 22, MOST_UNPACKED = 2 ** 24, MOST_TAGS = 20000, LONGEST_FEATURE = 60;

const INVISIBLE =
  /[\xad\u061c\u200c-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff\u{e0000}-\u{e01ef}]/gu;
const UNSPACED =
  /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1950-\u1b7f\u3005-\ua4cf\ua980-\uaadf\uf900-\ufaff\u{20000}-\u{3ffff}]/u;
const PIECE = /w[wm]*(?:\+\+|[+#](?!w))?|u[um]*|ff?|[s+#]/g;

// w is a letter or digit, u one of a script without spaces, m a mark, f half a flag, s a symbol.
function kind(character) {
  if ("+#".includes(character)) return character;
  if (/[\u{1f1e6}-\u{1f1ff}]/u.test(character)) return "f";
  if (/[\p{S}!?%&@؟\u{1f300}-\u{1faff}]/u.test(character)) return "s";
  if (UNSPACED.test(character) && /[\p{L}\p{Nl}\p{Cn}]/u.test(character)) return "u";
  return /[\p{L}\p{N}]/u.test(character) ? "w" : /\p{M}/u.test(character) ? "m" : " ";
}

/** The words, symbols and emoji; and where a script has no spaces, characters and their pairs. */
export function words(text) {
  const lower = text.replace(INVISIBLE, "").normalize("NFKC").toLowerCase();
  const characters = [...lower.replaceAll("i\u0307", "i")];
  const cut = (start, piece) => characters.slice(start, start + piece.length).join("");
  return [...characters.map(kind).join("").matchAll(PIECE)].flatMap(({ 0: piece, index }) => {
    if (piece[0] !== "u") return [cut(index, piece)];
    const units = [...piece.matchAll(/um*/g)].map((unit) => cut(index + unit.index, unit[0]));
    return units.concat(units.slice(1).map((unit, at) => units[at] + unit));
  });
}

async function read(stream, most) {
  const chunks = [], reader = stream.getReader();
  for (let size = 0, next; !(next = await reader.read()).done; chunks.push(next.value)) {
    if ((size += next.value.length) > most) {
      await reader.cancel();
      throw new Error(`it is larger than ${most} bytes`);
    }
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

async function streamOf(source) {
  if (typeof source !== "string" && !(source instanceof URL)) return new Blob([source]).stream();
  if (globalThis.process?.versions?.node && !/^https?:/.test(source)) {
    const [files, { Readable }] = await Promise.all([import("node:fs"), import("node:stream")]);
    return Readable.toWeb(files.createReadStream(source));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.body;
}

const numbers = (line) => Array.from(line, (character) => character.codePointAt(0) - ZERO);
const signed = (line) => numbers(line).map((number) => (number >> 1) ^ -(number & 1));

function need(holds, fault) {
  if (!holds) throw new Error(fault);
}

export class Tagger {
  #settings; #intercepts; #offsets; #cuts; #weights = new Map();

  static async load(source) {
    try {
      const content = await read(await streamOf(source), MOST_BYTES);
      need(String.fromCharCode(...content.slice(0, MAGIC.length)) === MAGIC, "it is not one");
      need(content[MAGIC.length] === VERSION, "it is damaged, or needs a newer reader");
      const packed = new Blob([content.slice(MAGIC.length + 1)]).stream();
      const unpacked = await read(packed.pipeThrough(new DecompressionStream("deflate")), MOST_UNPACKED);
      return new Tagger(new TextDecoder().decode(unpacked).split("\n", 12));
    } catch (cause) {
      throw new Error(`Cannot read the tagger's file: ${cause.message || "it is damaged"}`, { cause });
    }
  }

  constructor(lines) {
    need(lines.length === 11, "it is damaged");
    const [head, tags, endings] = lines, [shared, counts, firsts, gaps] = lines.slice(3, 7).map(numbers);
    const [steps, intercepts, offsets, cuts] = lines.slice(7).map(signed);
    this.#settings = JSON.parse(head);
    this.tags = JSON.parse(tags);
    need(this.#settings.words === WORD_RULE, "it has another rule for words");
    const fit = [intercepts, offsets, cuts].every((list) => list.length === this.tags.length);
    need(fit && this.tags.length <= MOST_TAGS, "its lists of tags differ");
    this.#intercepts = intercepts.map((number) => number / 32 - 1);
    this.#offsets = offsets.map((number) => this.#settings.slopes[2] + number / 16);
    this.#cuts = cuts.map((number) => number / 16);
    let name = "", gap = 0, step = 0;
    endings.split("\t").slice(0, -1).forEach((ending, at) => {
      name = [...name].slice(0, Math.min(shared[at], LONGEST_FEATURE)).join("") + ending;
      let label = firsts[at];
      const weights = [[label, steps[step++]]];
      while (weights.length <= counts[at]) weights.push([(label += gaps[gap++]), steps[step++]]);
      need(label < this.tags.length && step <= steps.length, "a weight has no tag");
      this.#weights.set(name, weights);
    });
  }

  // Every tag's number and odds, the likeliest first; and whether any word is known.
  #ranked(text) {
    if (typeof text !== "string") throw new TypeError("A text must be a string.");
    const { pairs, pieces, step, slopes: [slope, lift] } = this.#settings;
    const listed = words(text), found = new Set(listed), unit = step / Math.sqrt(found.size || 1);
    listed.forEach((word, at) => {
      if (pieces && [...word].length > 4) found.add("_" + [...word].slice(0, 5).join(""));
      if (pairs && at) found.add(`${listed[at - 1]} ${word}`);
    });
    const sums = this.tags.map(() => 0), known = [...found].filter((one) => this.#weights.has(one));
    for (const one of known) for (const [label, steps] of this.#weights.get(one)) sums[label] += steps;
    const scores = sums.map((steps, label) => steps * unit + this.#intercepts[label]);
    const lifted = lift * Math.max(...scores);
    const odds = scores.map((score, label) => [label, slope * score + lifted + this.#offsets[label]]);
    return [odds.sort((first, second) => second[1] - first[1]), known.length > 0];
  }

  /** The text's tags, the likeliest first. `top` gives so many, however unlikely. */
  tag(text, top = null) {
    if (top !== null && !(top >= 1)) throw new RangeError("top must be at least 1.");
    const [ranked, isKnown] = this.#ranked(text);
    const passed = top ? ranked : ranked.filter(([label, odds]) => odds > this.#cuts[label]);
    const most = top ?? (isKnown ? undefined : this.#settings.most);
    return passed.slice(0, most).map(([label]) => this.tags[label]);
  }

  /** A Map of every tag's probability, the likeliest first. */
  scores(text) {
    const { knots, heights } = this.#settings;
    return new Map(this.#ranked(text)[0].map(([label, odds]) => {
      const at = Math.min(Math.max(knots.filter((knot) => knot <= odds).length, 1), knots.length - 1);
      const share = Math.min(Math.max((odds - knots[at - 1]) / (knots[at] - knots[at - 1]), 0), 1);
      const height = heights[at - 1] + share * (heights[at] - heights[at - 1]);
      return [this.tags[label], 1 / (1 + Math.exp(-height))];
    }));
  }

  /** The tags of each text. */
  predict(texts, top = null) {
    return texts.map((text) => this.tag(text, top));
  }
}
