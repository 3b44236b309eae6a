// What is known of one level, for the side of the viewer.

import { budgetFigure } from "./budget.js";
import { courseFigures } from "./climbs.js";
import { measured } from "./data.js";
import { html } from "./dom.js";
import { FINDINGS } from "./players.js";
import { count, grouped, paramsList, percent, sentence, verdictLine } from "./words.js";

function factRow(name, value, title) {
  return value != null && html("div", { title }, html("dt", {}, name), html("dd", {}, value));
}

/** Why a level is rejected, a line for each reason. */
export function faultLines(data, faults, kind = "no") {
  return faults.map(({ name, why }) => verdictLine(kind, html("code", {}, name), ": ", sentence(data.cause(name, why))));
}

/** `level` needs only its `metrics` and its `stage`. */
export function metricFacts(data, replay, level) {
  const row = (metric) => factRow(metric.title, measured(level, metric), metric.meaning);
  return [
    replay.budget_curve && [html("h3", {}, "Pass rate by budget"), budgetFigure(replay.budget_curve, replay.budget)],
    level && [html("h3", {}, "Metrics"), html("dl", { class: "metrics" }, data.metricsOf([level]).map(row))],
  ];
}

function playersFacts(result) {
  const rows = [
    factRow("Reached it", grouped(result.players)),
    factRow("Wins per attempt", percent(result.pass_rate)),
    factRow("Stopped here", grouped(result.lost)),
    factRow("Finding", FINDINGS[result.finding]),
  ];
  return [html("h3", {}, "Players"), html("dl", {}, rows)];
}

export function factsOf(data, replay, level) {
  const result = level && data.players?.levels.find(({ number }) => number === level.number);
  const origin = [factRow("Seed", replay.seed?.toString()), factRow("File", replay.file && `${replay.file}:${replay.line}`)].filter(Boolean);
  return [
    level?.spike && [html("h3", {}, "Spike"), html("p", {}, sentence(level.spike))],
    result && playersFacts(result),
    metricFacts(data, replay, level),
    replay.attempt != null && [
      html("h3", {}, "Luck"),
      html("p", { class: "lead" }, `Shown on seed ${replay.attempt}, the first of its proved attempts. Other seeds bring other luck.`),
    ],
    origin.length > 0 && [html("h3", {}, "Origin"), html("dl", {}, origin)],
    replay.params && html("p", { class: "lead" }, paramsList(replay.params)),
    level?.climb && html("p", {}, `Climbed from that seed's level by ${count(level.climb.changes, "change")}, among ${count(level.climb.tried, "level")} tried.`),
    replay.idle_removed > 0 && html("p", {}, `Less ${count(replay.idle_removed, "idle piece")}.`),
    level && courseFigures(data, level.stage, [level]),
    html("details", {}, html("summary", {}, "The level's JSON"), html("pre", {}, replay.level)),
  ];
}
