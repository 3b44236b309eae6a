// One level's pass rate by its budget of moves.

import { legendKey, mark } from "./chart.js";
import { html, svg, ticks } from "./dom.js";
import { count, grouped, percent } from "./words.js";

const BUDGET_PLOT = { width: 294, height: 168, left: 38, right: 10, top: 22, bottom: 36 };

/** The bot's games go on for this many moves past a level's budget. No rate is known beyond that. */
const MEASURED_PAST_BUDGET = 10;

/** The rate under any budget: 0 before the curve's first entry, and level after its last. */
function rateWithin({ from, pass_rates: rates }, moves) {
  return moves < from ? 0 : rates[Math.min(moves - from, rates.length - 1)];
}

/** The curve through `budgets`, with the level's own budget marked, and the step up to five moves more. */
function drawBudgetPlot(curve, budgets, budget, label) {
  const { width, height, left, right, top, bottom } = BUDGET_PLOT;
  const [least, most, floor] = [budgets[0], budgets.at(-1), height - bottom];
  const x = (moves) => (left + ((moves - least) / (most - least)) * (width - left - right)).toFixed(1);
  const y = (rate) => (floor - rate * (floor - top)).toFixed(1);
  const at = (moves) => `${x(moves)} ${y(rateWithin(curve, moves))}`;
  const row = (rate) => [
    mark(rate ? "rule" : "axis", `M${left} ${y(rate)}H${width - right}`),
    svg("text", { class: "end", x: left - 6, y: y(rate) }, percent(rate)),
  ];
  const name = `budget ${grouped(budget)}`;
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    [0, 0.25, 0.5, 0.75, 1].map(row),
    ticks(least, most, 6, true).map((moves) => svg("text", { x: x(moves), y: floor + 12 }, grouped(moves))),
    svg("text", { x: (left + width - right) / 2, y: height - 8 }, "moves allowed"),
    mark("limit", `M${x(budget)} ${top - 5}V${floor}`),
    svg("text", { class: "name", x: Math.min(x(budget), width - 3.5 * name.length), y: 8 }, name),
    mark("gain", `M${at(budget)}H${x(budget + 5)}L${at(budget + 5)}`),
    mark("rates", `M${budgets.map(at).join("L")}`),
    mark("dots more", `M${at(budget + 5)}h0`, 7),
    mark("dots", `M${at(budget)}h0`, 9),
  );
}

/** A level's pass rate against its budget: as a chart, in words, and as a list of every rate. */
export function budgetFigure(curve, budget) {
  const measuredAt = curve.pass_rates.map((_, place) => curve.from + place);
  const ends = [Math.max(0, curve.from - 1), budget + MEASURED_PAST_BUDGET];
  const budgets = [...new Set([...ends, ...measuredAt, budget, budget + 5])].sort((a, b) => a - b);
  const [rate, withFive] = [budget, budget + 5].map((moves) => rateWithin(curve, moves));
  const points = Math.round((withFive - rate) * 1000) / 10;
  const now = `${percent(rate)} with its ${count(budget, "move")}`;
  const more = `${percent(withFive)} with five more: ${points ? `up ${count(points, "point")}` : "no gain"}`;
  const entry = (moves) => html("div", {}, html("dt", {}, count(moves, "move")), html("dd", {}, percent(rateWithin(curve, moves))));
  return html(
    "figure",
    { class: "graph budget-curve" },
    drawBudgetPlot(curve, budgets, budget, `Pass rate by budget. The bot wins ${now}, and ${more}.`),
    html("div", { class: "legend" }, legendKey(now, mark("dots", "M9 7h0", 9)), legendKey(more, mark("gain", "M0 12H13V4"), mark("dots more", "M13 4h0", 7))),
    html("details", {}, html("summary", {}, "The rate under each budget"), html("dl", {}, budgets.map(entry))),
  );
}
