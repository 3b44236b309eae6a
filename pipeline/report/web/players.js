// What real players did: their pass rate over the planned one, who is left, and the levels that lose them.

import { PLOT, drawAxes, drawStages, legendKey, mark, scalesFor } from "./chart.js";
import { button, clamp, fill, html, section, svg } from "./dom.js";
import { count, grouped, percent } from "./words.js";

export const FINDINGS = { too_hard: "too hard", abandoned: "abandoned" };

/** The rows of the table, if fewer levels have a finding. */
const WORST_LISTED = 5;

const REMAINING = { name: "remaining", share: true, write: percent, fallsWithDifficulty: false };

/** A plot of the levels that have results. `draw` is given the scales, and returns the marks. */
function playersPlot(levels, metric, label, draw) {
  const plot = html("div", { class: "plot" });
  const redraw = () => {
    const width = plot.clientWidth;
    if (width < 2 * PLOT.left) return;
    const scales = scalesFor(levels, metric, width);
    const frame = [drawStages(levels, metric, scales), drawAxes(levels, metric, scales, width)];
    fill(plot, svg("svg", { width, height: PLOT.height, role: "img", "aria-label": label }, frame, draw(scales)));
  };
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(plot);
  return plot;
}

/** A triangle over each level that has a finding. */
function findingMarks(results, x, height) {
  const triangle = (result) => {
    const title = svg("title", {}, `Level ${grouped(result.number)}: ${FINDINGS[result.finding]}`);
    return svg("path", { class: "spike", d: `M${x(result.number)} ${height(result) - 8}l7 12h-14z` }, title);
  };
  return results.filter((result) => result.finding).map(triangle);
}

function ratesFigure(data, levels, results) {
  const planned = levels.filter((level) => "pass_rate" in level.metrics);
  const draw = ({ x, y, pitch }) => {
    const [real, size] = [results.map((result) => `${x(result.number)} ${y(result.pass_rate)}`), clamp(pitch * 0.7, 3, 8)];
    const whisker = (result) => `M${x(result.number)} ${y(result.pass_rate_low)}V${y(result.pass_rate_high)}`;
    return [
      planned.length > 0 && mark("planned", `M${planned.map((level) => `${x(level.number)} ${y(level.metrics.pass_rate)}`).join("L")}`),
      mark("whisker", results.map(whisker).join(""), clamp(pitch * 0.2, 0.25, 3)),
      mark("thread", `M${real.join("L")}`),
      mark("dots real", real.map((at) => `M${at}h0`).join(""), size),
      findingMarks(results, x, (result) => y(result.pass_rate)),
    ];
  };
  const legend = [
    legendKey("players' wins per attempt", mark("dots", "M9 7h0", 8)),
    planned.length > 0 && legendKey("the bot's pass rate", mark("planned", "M0 7H18")),
    levels.some((level) => level.stage.require.some((range) => range.metric === "pass_rate")) && legendKey("required range", mark("band", "M0 1H18V13H0z")),
    results.some((result) => result.finding) && legendKey("loses players", mark("spike", "M9 1l7 12h-14z")),
  ];
  const plot = playersPlot(levels, { ...REMAINING, ...data.metric("pass_rate"), share: true, write: percent }, "Real and planned pass rate by level", draw);
  return html("figure", { class: "card graph" }, html("figcaption", {}, html("h3", {}, "Real and planned")), plot, html("div", { class: "legend" }, legend));
}

function remainingFigure(levels, results) {
  const end = results.at(-1);
  const words = `Of every 100 who start, ${Math.round(100 * end.remaining)} are left at level ${grouped(end.number)}`;
  const draw = ({ x, y }) => [
    mark("rates remaining", `M${x(results[0].number - 0.5)} ${y(1)}${results.map((result) => `H${x(result.number)}V${y(result.remaining)}`).join("")}`),
    findingMarks(results, x, (result) => y(result.remaining)),
  ];
  const caption = html("figcaption", {}, html("h3", {}, "Who is left"), html("span", { class: "lead" }, words));
  return html("figure", { class: "card graph" }, caption, playersPlot(levels, REMAINING, words, draw));
}

function worstTable({ data, openLevel }, worstFirst) {
  const beside = (real, predicted, write) => `${write(real)}${predicted == null ? "" : ` (${write(predicted)})`}`;
  const whole = (players) => grouped(Math.round(players) + 0);
  const row = (result) => {
    const cells = [
      button(grouped(result.number), () => openLevel(data.levels[result.number - 1]), { class: "link", "aria-label": `Level ${result.number}` }),
      grouped(result.players),
      grouped(result.lost),
      `${whole(result.excess)} (${whole(result.excess_low)} to ${whole(result.excess_high)})`,
      beside(result.pass_rate, result.predicted_pass_rate, percent),
      beside(result.attempts, result.predicted_attempts, (attempts) => attempts.toFixed(1)),
      result.finding && html("span", { class: "badge warn" }, FINDINGS[result.finding]),
    ];
    return html("tr", {}, cells.map((cell) => html("td", {}, cell)));
  };
  const heads = ["Level", "Players", "Lost", "Beyond its neighbours (95%)", "Pass rate (predicted)", "Attempts (predicted)", "Finding"];
  const listed = worstFirst.filter((result, place) => result.finding || place < WORST_LISTED);
  const head = html("thead", {}, html("tr", {}, heads.map((words) => html("th", { scope: "col" }, words))));
  return html("div", { class: "card table", tabindex: 0 }, html("table", {}, head, html("tbody", {}, listed.map(row))));
}

export function playersSection(app) {
  const { data } = app;
  if (!data.players) return null;
  const { players, active, finished, levels: worstFirst } = data.players;
  const results = worstFirst.toSorted((a, b) => a.number - b.number);
  const levels = data.levels.slice(results[0].number - 1, results.at(-1).number);
  const lead = `${count(players, "player")}. Not counted as lost: ${grouped(active)} still playing, and ${grouped(finished)} at the last level.`;
  return section("players", "Players", lead, null, ratesFigure(data, levels, results), remainingFigure(levels, results), worstTable(app, worstFirst));
}
