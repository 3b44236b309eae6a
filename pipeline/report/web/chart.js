// Measured difficulty by level number, over the ranges that the stages require.

import { interval, measured, requirement } from "./data.js";
import { button, clamp, extent, fill, html, icon, keepingFocus, menu, section, svg, ticks } from "./dom.js";
import { count, grouped, prose, rangeText, sentence } from "./words.js";

export const PLOT = { height: 300, left: 62, right: 14, top: 30, bottom: 28 };

/** Past this many levels in view, a line through them all is a blur, and their average is drawn. */
const CROWD = 300;

/** A pointer this many pixels from a marker, or fewer, is aimed at it. */
const AIM = 28;

const SPIKES_LISTED = 12;

/** Each run of neighbouring levels that share a stage. */
function runsOf(levels) {
  const runs = [];
  for (const { stage, number } of levels) {
    if (runs.at(-1)?.stage === stage) runs.at(-1).last = number;
    else runs.push({ stage, first: number, last: number });
  }
  return runs;
}

/**
 * The average of the points around each place, the nearer counting for more. With equal weights, the beat
 * between their window and a sawtooth of stages would show as a wave of its own.
 */
function movingAverage(points) {
  const spread = points.length / 40;
  const average = (step) => {
    const middle = Math.round((step * (points.length - 1)) / 120);
    let [sum, weights] = [0, 0];
    for (const [place, [, y]] of points.entries()) {
      const weight = Math.exp(-(((place - middle) / spread) ** 2) / 2);
      [sum, weights] = [sum + weight * y, weights + weight];
    }
    return [points[middle][0], Math.round((10 * sum) / weights) / 10];
  };
  return Array.from({ length: 121 }, (_, step) => average(step));
}

/** Where levels and values fall on a plot of this width. Harder is always higher. */
export function scalesFor(levels, metric, width) {
  const limits = [...new Set(levels.map((level) => level.stage))].map((stage) => requirement(stage, metric));
  const values = [
    ...levels.flatMap((level) => [level.metrics[metric.name], ...(interval(level, metric) ?? [])]),
    ...limits.flatMap((range) => [range?.min, range?.max]),
  ].filter((value) => value != null);
  const [least, most] = metric.share || !values.length ? [0, 1] : extent(values);
  const whole = !metric.share && values.every(Number.isInteger);
  const margin = metric.share ? 0.04 : Math.max(0.08 * (most - least), whole || least === most ? 0.6 : 0);
  const [floor, ceiling] = [PLOT.height - PLOT.bottom, PLOT.top];
  const [from, to] = metric.fallsWithDifficulty ? [ceiling, floor] : [floor, ceiling];
  const pitch = (width - PLOT.left - PLOT.right) / levels.length;
  const round = (pixels) => Math.round(pixels * 10) / 10;
  return {
    pitch,
    whole,
    values: ticks(least - margin, most + margin, 6, whole).filter((value) => (value >= 0 || least < 0) && (metric.canBe?.(value) ?? true)),
    x: (number) => round(PLOT.left + (number - levels[0].number + 0.5) * pitch),
    y: (value) => round(from + (to - from) * clamp((value - least + margin) / (most - least + 2 * margin), 0, 1)),
    levelAt: (x) => levels[clamp(Math.floor((x - PLOT.left) / pitch), 0, levels.length - 1)],
  };
}

export function drawAxes(levels, metric, { x, y, values }, width) {
  const floor = PLOT.height - PLOT.bottom;
  const row = (value) => [
    svg("path", { class: "rule", d: `M${PLOT.left} ${y(value)}H${width - PLOT.right}` }),
    svg("text", { class: "end", x: PLOT.left - 8, y: y(value) }, metric.write(value)),
  ];
  const numbers = ticks(levels[0].number, levels.at(-1).number, Math.max(2, width / 70), true);
  return [
    values.map(row),
    svg("path", { class: "axis", d: `M${PLOT.left} ${floor}H${width - PLOT.right}` }),
    numbers.map((number) => svg("text", { x: x(number), y: floor + 15 }, grouped(number))),
    svg("text", { class: "end", x: PLOT.left - 8, y: floor + 15 }, "level"),
    metric.fallsWithDifficulty && svg("text", { class: "end", x: PLOT.left - 8, y: 14 }, "harder ↑"),
  ];
}

export function drawStages(levels, metric, { x, y, pitch, whole }) {
  const [bands, edges, borders, names] = [[], [], [], []];
  for (const { stage, first, last } of runsOf(levels)) {
    const [left, right, range] = [x(first - 0.5), x(last + 0.5), requirement(stage, metric)];
    if (range) {
      // Whole values on a band's very edge would look half out of it.
      const [least, most] = whole ? [Math.ceil(range.min) - 0.4, Math.floor(range.max) + 0.4] : [range.min, range.max];
      const [low, high] = [y(range.min == null ? -Infinity : least), y(range.max == null ? Infinity : most)];
      bands.push(`M${left} ${low}H${right}V${high}H${left}z`);
      if (range.min != null) edges.push(`M${left} ${low}H${right}`);
      if (range.max != null) edges.push(`M${left} ${high}H${right}`);
    }
    const [letters, room] = [[...stage.name], Math.floor(((last - first + 1) * pitch - 8) / 6.8)];
    if (room < Math.min(14, letters.length)) continue;
    borders.push(...[left, right].map((at) => `M${at} 6V${PLOT.height - PLOT.bottom}`));
    const name = letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : stage.name;
    names.push(svg("text", { class: "name", x: (left + right) / 2, y: 14 }, name));
  }
  const paths = { band: bands, "band-edge": edges, rule: borders };
  return [Object.entries(paths).map(([kind, path]) => svg("path", { class: kind, d: path.join("") })), names];
}

/** A few paths, however many levels there are. */
function drawLevels(levels, metric, { x, y, pitch }) {
  const points = levels.map((level) => [x(level.number), y(level.metrics[metric.name])]);
  const isCrowd = levels.length > CROWD;
  const line = isCrowd ? movingAverage(points) : points;
  const whisker = (level) => {
    const ends = interval(level, metric);
    return ends ? `M${x(level.number)} ${y(ends[0])}V${y(ends[1])}` : "";
  };
  const triangles = (kind, size) => {
    const triangle = ([at, height]) => `M${at} ${height - 1.15 * size}l${size} ${1.75 * size}h${-2 * size}z`;
    return svg("path", { class: kind, d: points.filter((_, place) => levels[place][kind]).map(triangle).join("") });
  };
  const whiskerWidth = clamp(pitch * 0.2, 0.25, 3);
  return [
    svg("path", { class: "whisker", "stroke-width": whiskerWidth, d: levels.map(whisker).join("") }),
    !isCrowd && line.length > 1 && svg("path", { class: "thread", d: `M${line.join("L")}` }),
    svg("path", { class: "dots", "stroke-width": clamp(pitch * 0.7, 3, 8), d: points.map((at) => `M${at}h0`).join("") }),
    isCrowd && svg("path", { class: "trend", d: `M${line.join("L")}` }),
    triangles("peak", clamp(pitch * 1.2, 2.5, 6.5)),
    triangles("spike", 7),
  ];
}

function describeLevel(level, metric) {
  const range = requirement(level.stage, metric);
  return [
    html("strong", {}, `Level ${grouped(level.number)} · ${level.stage.name}`),
    html("span", {}, `${metric.title}: ${metric.name in level.metrics ? measured(level, metric) : "not measured"}`),
    range && html("span", {}, `Required: ${rangeText(metric, range.min, range.max)}`),
    level.spike && html("span", {}, "Spike: ", prose(level.spike)),
    level.peak && html("span", {}, "Planned peak: ", prose(level.peak)),
  ];
}

/** The plot, which opens a level on a click or Enter, and zooms on a drag. */
function drawPlot(levels, metric, width, { open, zoom }) {
  const scales = scalesFor(levels, metric, width);
  const cursor = svg("rect", { class: "cursor", y: PLOT.top, height: PLOT.height - PLOT.top - PLOT.bottom });
  const tip = html("div", { class: "tip", role: "status", hidden: true });
  const aim = svg("circle", { class: "aim", r: 0 });
  const measuredLevels = levels.filter((level) => metric.name in level.metrics);
  const markerOf = (level) => [scales.x(level.number), scales.y(level.metrics[metric.name])];
  /** The level that is pointed at, and where a drag began. */
  let [pointed, held] = [null, null];
  const point = (level) => {
    [pointed, tip.hidden] = [level, !level];
    const [first, last] = level ? extent([level.number, (held?.isDrag ? held.level : level).number]) : [0, 0];
    cursor.setAttribute("x", scales.x(first - 0.5));
    cursor.setAttribute("width", level ? Math.max(1, (last - first + 1) * scales.pitch) : 0);
    const [cx, cy] = level && metric.name in level.metrics ? markerOf(level) : [];
    Object.entries({ cx: cx ?? 0, cy: cy ?? 0, r: cx ? 7 : 0 }).forEach(([name, value]) => aim.setAttribute(name, value));
    if (!level) return;
    const at = scales.x(level.number);
    const gap = 10 + scales.pitch / 2;
    tip.style.inset = at < width / 2 ? `40px auto auto ${at + gap}px` : `40px ${width - at + gap}px auto auto`;
    fill(tip, describeLevel(level, metric));
  };
  /** The level whose marker is nearest, or if none is near, or a range is being dragged, the one in that column. */
  const under = (event) => {
    const { left, top } = plot.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    let [nearest, least] = [scales.levelAt(x), held?.isDrag ? 0 : AIM];
    for (const level of measuredLevels) {
      const [toX, toY] = markerOf(level);
      if (Math.hypot(toX - x, toY - y) < least) [nearest, least] = [level, Math.hypot(toX - x, toY - y)];
    }
    return nearest;
  };
  const hold = (event) => {
    if (event.button !== 0) return;
    plot.setPointerCapture(event.pointerId);
    held = { level: scales.levelAt(event.clientX - plot.getBoundingClientRect().left), x: event.clientX };
  };
  const move = (event) => {
    if (held && Math.abs(event.clientX - held.x) > 8) held.isDrag = true;
    point(under(event));
  };
  let clicked = null;
  const release = (event) => {
    const [from, to] = [held, under(event)];
    [held, clicked] = [null, from && !from.isDrag && to];
    if (from?.isDrag && from.level !== to) zoom(extent([from.level.number, to.number]));
  };
  const press = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity }[event.key];
    if (step) point(levels[clamp(levels.indexOf(pointed) + step, 0, levels.length - 1)]);
    else if (event.key === "Enter" && pointed) open(pointed);
    else return;
    event.preventDefault();
  };
  const leave = () => point((held = null));
  const plot = svg(
    "svg",
    {
      width,
      height: PLOT.height,
      tabindex: 0,
      role: "img",
      "aria-label": `${metric.title} by level. The arrow keys go through the levels, and Enter opens one.`,
      onpointermove: move,
      onpointerdown: hold,
      onpointerup: release,
      // Not sooner, or the rest of a tap would land in the viewer.
      onclick: () => clicked && open(clicked),
      onpointercancel: leave,
      onpointerleave: leave,
      onblur: () => point(null),
      onkeydown: press,
    },
    drawStages(levels, metric, scales),
    drawAxes(levels, metric, scales, width),
    cursor,
    drawLevels(measuredLevels, metric, scales),
    aim,
  );
  return [plot, tip];
}

export function mark(kind, d, width) {
  return svg("path", { class: kind, d, "stroke-width": width });
}

/** One entry of a legend. */
export function legendKey(words, ...marks) {
  return html("span", {}, svg("svg", { width: 18, height: 14, "aria-hidden": "true" }, marks), words);
}

function drawLegend(levels, metric) {
  const lacking = levels.filter((level) => !(metric.name in level.metrics)).length;
  return [
    legendKey("level", mark("dots", "M9 7h0", 8)),
    levels.some((level) => interval(level, metric)) && legendKey("95% interval", mark("whisker", "M9 1V13", 3)),
    levels.length - lacking > CROWD && legendKey("moving average", mark("trend", "M1 7H17")),
    levels.some((level) => requirement(level.stage, metric)) &&
      legendKey("required range", mark("band", "M0 1H18V13H0z"), mark("band-edge", "M0 1H18M0 13H18")),
    levels.some((level) => level.spike) && legendKey("spike", mark("spike", "M9 1l7 12h-14z")),
    levels.some((level) => level.peak) && legendKey("planned peak", mark("peak", "M9 2l6 10.5h-12z")),
    lacking > 0 && html("span", {}, `Not measured in ${count(lacking, "level")}`),
    html("span", { class: "aside" }, "Click a level to open it; drag to zoom"),
  ];
}

function listSpikes(levels, open) {
  const spikes = levels.filter((level) => level.spike);
  const item = (level) =>
    html("li", {}, button([icon("spike"), `Level ${grouped(level.number)}`], () => open(level), { class: "badge warn" }), sentence(level.spike));
  const more = spikes.length - SPIKES_LISTED;
  return [
    spikes.slice(0, SPIKES_LISTED).map(item),
    more > 0 && html("li", {}, `And ${count(more, "more spike")}, which the gallery can list.`),
  ];
}

export function chartSection({ data, choices, openLevel }) {
  const metrics = data.metricsOf(data.levels);
  const [lead, plot, legend] = [html("span"), html("div", { class: "plot" }), html("div", { class: "legend" })];
  const spikes = html("ul", { class: "spikes" });
  const whole = button("Show all levels", () => (change({ zoom: null }), plot.firstChild.focus()));
  const chosen = () => metrics.find((metric) => metric.name === choices.metric) ?? metrics[0] ?? data.metric("moves");
  const draw = () => {
    const zoomed = choices.zoom ? data.levels.slice(choices.zoom[0] - 1, choices.zoom[1]) : [];
    const [levels, metric] = [zoomed.length ? zoomed : data.levels, chosen()];
    whole.hidden = !zoomed.length;
    fill(lead, prose(`\`${metric.name}\` by level${metric.meaning && `: ${metric.meaning}`}.`));
    if (!levels.length || plot.clientWidth < 2 * PLOT.left) return;
    keepingFocus(plot, () => fill(plot, drawPlot(levels, metric, plot.clientWidth, { open: openLevel, zoom: (zoom) => change({ zoom }) })));
    fill(legend, drawLegend(levels, metric));
    fill(spikes, listSpikes(levels, openLevel));
  };
  const change = (changes) => {
    Object.assign(choices, changes);
    draw();
  };
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(plot);
  const options = metrics.map(({ name, title }) => [name, title]);
  const tools = [whole, menu("Metric", options, chosen().name, (metric) => change({ metric }))];
  return section("difficulty", "Difficulty", lead, tools, html("div", { class: "card graph" }, plot, legend, spikes));
}
