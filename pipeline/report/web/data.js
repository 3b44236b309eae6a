// The page's data: the overview, and the other parts as they are needed.

import { grouped, percent, titled } from "./words.js";

/** Shares that do not fall as levels get harder. The overview's `share` marks those that do. */
const OTHER_SHARES = new Set(["five_moves_gain", "near_misses"]);

/** The frames of a replay, each rebuilt from the one before. `replays.rs` describes the format. */
function unroll(part, replay, most) {
  let shapes = [];
  return replay.frames.slice(0, most).map((frame) => {
    if (!Array.isArray(frame)) return { text: frame };
    const [[width, height, cuts], before] = [frame, shapes];
    shapes = cuts.flatMap((cut) => (Array.isArray(cut) ? before.slice(cut[0], cut[0] + cut[1]) : [part.shapes[cut]]));
    return { picture: { width, height, shapes } };
  });
}

/** A part's replays, each with its first frame and a way to get the rest. The server lists them as `films`. */
export function replaysOf(part) {
  return part.films.map((replay) => ({ ...replay, still: unroll(part, replay, 1)[0], unroll: () => unroll(part, replay) }));
}

export class Data {
  #load;
  #parts = new Map();

  /** @param {(name: string) => Promise<object>} load Gets a part. */
  static async open(load) {
    return new Data(await load("overview"), load);
  }

  /** For a game's levels while there is no catalogue. */
  static ofGame(game) {
    return new Data({ ...game, stages: [], levels: [] });
  }

  constructor(overview, load) {
    Object.assign(this, overview, { isLogic: overview.grades.length > 0 });
    this.#load = load;
    this.metrics = new Map(overview.metrics.map((metric) => [metric.name, this.#describe(metric)]));
    this.stages = overview.stages.map((stage, place) => ({ ...stage, place, levels: [] }));
    this.levels = overview.levels.map((level, place) => ({
      ...level,
      number: place + 1,
      stage: this.stages[level.stage],
      locked: place < overview.locked,
    }));
    for (const level of this.levels) level.stage.levels.push(level);
    // A stage that is woven in among others, a level at a time, is meant to stand out.
    for (const [place, level] of this.levels.entries()) {
      const isAlone = [place - 1, place + 1].every((other) => this.levels[other]?.stage !== level.stage);
      if (level.spike && isAlone && level.stage.levels.length > 1) [level.peak, level.spike] = [level.spike, null];
    }
  }

  #describe({ name, meaning = "", share: isMarked = false }) {
    const [share, fallsWithDifficulty] = OTHER_SHARES.has(name) ? [true, false] : [isMarked, isMarked];
    const isPart = meaning.startsWith("the share of ") || (name.endsWith("_gain") && meaning.includes("pass rate"));
    const isYesOrNo = meaning.startsWith("1 if ");
    const word = (value) => (name === "grade" && this.grades[value - 1]) || (isYesOrNo && ["no", "yes"][value]);
    const write = (value) => word(value) || (share || isPart ? percent(value) : grouped(value + 0));
    /** Whether a value can stand on an axis. */
    const canBe = (value) => (name === "grade" || isYesOrNo ? Boolean(word(value)) : true);
    return { name, meaning, share, write, canBe, title: titled(name), fallsWithDifficulty };
  }

  /** Why a level was rejected, with its figures written as the rest of the page writes them. */
  cause(rejection, why) {
    const metric = this.metric(rejection === "rate_not_reached" ? "pass_rate" : rejection.replace(/^require\./, ""));
    const figures = rejection.startsWith("require.") ? /(?<= )-?\d+(\.\d+)?(?=[ ,]|$)/g : /(?<=pass rate of )[\d.]+/g;
    return why.replace(figures, (figure) => metric.write(Number(figure)));
  }

  metric(name) {
    return this.metrics.get(name) ?? this.#describe({ name });
  }

  /** The metrics among these that stand alone, and are not another's interval or doubt. */
  metricsAmong(names) {
    const all = new Set(names);
    const isAside = (name) => /_(low|high|exact)$/.test(name) && all.has(name.replace(/_[a-z]+$/, ""));
    const inOrder = new Set([...this.metrics.keys(), ...all]);
    return [...inOrder].filter((name) => all.has(name) && !isAside(name)).map((name) => this.metric(name));
  }

  /** The metrics that any of these levels has, with those that say most about difficulty first. */
  metricsOf(levels) {
    const names = new Set();
    for (const level of levels) for (const name in level.metrics) names.add(name);
    const required = this.stages.flatMap((stage) => stage.require.map((range) => range.metric));
    const first = ["difficulty", "pass_rate", "grade", ...required, "moves"];
    const rank = ({ name }) => (first.includes(name) ? first.indexOf(name) : first.length);
    return this.metricsAmong(names).sort((a, b) => rank(a) - rank(b));
  }

  #part(name) {
    if (!this.#parts.has(name)) {
      const part = this.#load(name).then((loaded) => ({ ...loaded, replays: replaysOf(loaded) }));
      part.catch(() => this.#parts.delete(name));
      this.#parts.set(name, part);
    }
    return this.#parts.get(name);
  }

  /** `reel` is the number of levels in a part. */
  async replay({ number }) {
    const { replays } = await this.#part(`levels-${Math.floor((number - 1) / this.reel)}`);
    return replays[(number - 1) % this.reel];
  }

  /** A stage's `spreads` among `sampled` candidates, and `replays` of rejected ones. */
  candidates(stage) {
    return this.#part(`stage-${stage.place}`);
  }
}

export function requirement(stage, metric) {
  return stage.require.find((range) => range.metric === metric.name);
}

/** The ends of a level's 95% interval for a metric, if it has one. */
export function interval(level, metric) {
  const ends = ["low", "high"].map((end) => level.metrics[`${metric.name}_${end}`]);
  return ends.includes(undefined) ? null : ends;
}

/** Whether counting stopped at this value. */
export function isAtLimit(stage, metric, value) {
  return metric.name === "winning_lines" && value === stage?.max_lines;
}

/** A level's value of a metric in words, with its interval or its doubt. */
export function measured(level, metric) {
  const [value, ends] = [level.metrics[metric.name], interval(level, metric)];
  if (ends) return `${metric.write(value)} (${ends.map(metric.write).join(" to ")})`;
  const mayBeMore = level.metrics[`${metric.name}_exact`] === 0 || isAtLimit(level.stage, metric, value);
  return `${metric.write(value)}${mayBeMore ? " or more" : ""}`;
}
