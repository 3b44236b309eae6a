// Numbers and names, as people read them.

import { html, icon } from "./dom.js";

export function grouped(number) {
  return number.toLocaleString("en", { maximumFractionDigits: 2 });
}

export function count(number, noun) {
  return `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function percent(share) {
  return `${Math.round(share * 1000) / 10}%`;
}

export function titled(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** A range of a metric's values; either end may be null. */
export function rangeText(metric, least, most) {
  if (least == null) return most == null ? "any value" : `at most ${metric.write(most)}`;
  if (most == null) return `at least ${metric.write(least)}`;
  return least === most ? metric.write(least) : `${metric.write(least)} to ${metric.write(most)}`;
}

/** A message from the pipeline, with what it puts in backquotes set as code. */
export function prose(text) {
  return text.split(/`([^`]*)`/).map((piece, place) => (place % 2 ? html("code", {}, piece) : piece));
}

export function sentence(text) {
  return prose(text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : "."));
}

/** `answer` is "yes", "no" or "unknown". */
export function verdictLine(answer, ...content) {
  return html("div", { class: `verdict ${answer}` }, icon(answer), html("div", {}, content));
}

export function wonIn(moves, stars) {
  return `Won in ${moves}${stars == null ? "" : `, for ${count(stars, "star")}`}`;
}

const REJECTIONS = new Map([
  ["no_level", "The generator made no level from the seed."],
  ["impossible", "An exhaustive search found no win."],
  ["tangled", "The state limit ran out before there was a verdict."],
  ["never_won", "The bot won none of its games. A win may still exist."],
  ["rate_not_reached", "No budget gives the pass rate that the stage asks for."],
  ["few_attempts", "The bot won fewer attempts than a level must list."],
  ["softlocks", "A player can get stuck for good."],
  ["ambiguous", "There is more than one solution."],
  ["needs_guess", "Deduction alone does not finish it."],
  ["trivial", "Every dumb bot wins."],
  ["dominated", "A bot that keeps to one corner wins."],
  ["zero_slack", "Too few moves are spare, or only one line wins."],
  ["duplicate", "The curve has the level already."],
  ["too_alike", "Its board or its solution is too like that of another level of the stage."],
  ["vetoed", "The lock file vetoes it."],
]);

export function rejectionMeaning(name) {
  return REJECTIONS.get(name) ?? `\`${name.replace(/^require\./, "")}\` is outside the range that the stage requires.`;
}

/** Parameters as a curve writes them. One that ramps from `first` to `last` shows both ends. */
export function paramsList(first, last = first) {
  const write = ([name, value], place, all) => {
    const [from, to] = [value, last[name]].map((end) => JSON.stringify(end));
    const comma = place < all.length - 1 ? "," : "";
    return [html("span", { class: "param" }, `${name} = ${from === to ? from : `${from} → ${to}`}${comma}`), " "];
  };
  return Object.entries(first).filter(([, value]) => value !== null).map(write);
}
