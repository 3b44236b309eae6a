// How one metric fell among a stage's candidates and among its kept levels.

import { clamp, extent, html, svg, ticks } from "./dom.js";
import { count, grouped, prose, rangeText } from "./words.js";

const BARS = { width: 340, height: 132, side: 16, floor: 112, most: 24 };

/**
 * Bins of equal width that cover the values. The ends of the required range fall between bins, so that no bar
 * is partly outside it. A bin of whole numbers holds equally many of them.
 */
function binsFor(values, metric, range) {
  const whole = !metric.share && values.every(Number.isInteger);
  const [least, most] = metric.share ? [0, 1] : extent(values);
  const pad = whole ? 0.5 : 0;
  const [low, high] = [range?.min == null ? null : range.min - pad, range?.max == null ? null : range.max + pad];
  let size = whole ? Math.ceil((most - least + 1) / BARS.most) : (most - least || 1) / 20;
  if (low != null && high > low) {
    const span = high - low;
    if (!whole) size = Math.max(span / Math.max(1, Math.round(span / size)), size / 8);
    while (whole && span % size && size > 1) size = span < size ? span : size + 1;
    size = Math.max(size, whole ? Math.ceil((most - least) / 200) : 0);
  }
  const [edge, spare] = [low ?? high ?? least - pad, whole && most - least < 4 ? 1 : 0];
  const from = edge - size * Math.ceil((edge - least + pad + spare) / size - 1e-9);
  return { whole, from, size, bins: Math.max(1, Math.ceil((most + pad + spare - from) / size - 1e-9)) };
}

export function histogram(metric, candidates, kept, range) {
  const limits = [range?.min, range?.max].filter((limit) => limit != null);
  const { whole, from, size, bins } = binsFor([...candidates, ...kept, ...limits], metric, range);
  const [to, pitch] = [from + size * bins, (BARS.width - 2 * BARS.side) / bins];
  const x = (value) => BARS.side + (clamp(value, from, to) - from) / size * pitch;

  const row = ({ values, kind, noun, top, floor }) => {
    const counts = Array(bins).fill(0);
    // A value on the edge between two bins goes in the upper, unless it is the top of the range.
    for (const value of values) counts[clamp(Math.floor((value - from) / size + (value === range?.max ? -1e-9 : 1e-9)), 0, bins - 1)] += 1;
    const [tallest, gap] = [extent(counts)[1], Math.max(Math.min(1, pitch / 6), (pitch - 30) / 2)];
    const bar = (number, bin) => {
      const [height, start] = [Math.max(2, ((floor - top - 16) * number) / tallest), from + bin * size];
      const ends = whole ? [start + 0.5, start + size - 0.5] : [start, start + size];
      const box = { x: x(start) + gap, y: floor - height, width: pitch - 2 * gap, height, rx: 1.5 };
      return number > 0 && svg("rect", { class: kind, ...box }, svg("title", {}, `${rangeText(metric, ...ends)}: ${grouped(number)}`));
    };
    return [
      counts.map(bar),
      svg("path", { class: "axis", d: `M${BARS.side} ${floor}H${BARS.width - BARS.side}` }),
      svg("text", { class: "start", x: BARS.side + 3, y: top + 8 }, count(values.length, noun)),
    ];
  };
  const split = !kept.length ? BARS.floor : candidates.length ? 66 : 0;
  const rows = [
    { values: candidates, kind: "candidates", noun: "candidate", top: 0, floor: split },
    { values: kept, kind: "kept", noun: "kept level", top: split + 2, floor: BARS.floor },
  ];

  const pad = whole ? 0.5 : 0;
  const [left, right] = [x((range?.min ?? -Infinity) - pad), x((range?.max ?? Infinity) + pad)];
  const edges = [range?.min != null && left, range?.max != null && right].filter(Boolean);
  const band = range && [
    svg("path", { class: "band", d: `M${left} 0H${right}V${BARS.floor}H${left}z` }),
    svg("path", { class: "band-edge", d: edges.map((at) => `M${at} 0V${BARS.floor}`).join("") }),
  ];
  const isPossible = (value) => metric.canBe(value) && (value >= 0 || candidates.concat(kept).some((other) => other < 0));
  const tick = (value) => svg("text", { x: x(value), y: BARS.floor + 12 }, metric.write(value));
  const summary = `${metric.title}: ${rangeText(metric, ...extent([...candidates, ...kept]))}`;
  return html(
    "figure",
    { class: "card graph" },
    html(
      "figcaption",
      {},
      html("h3", {}, metric.title),
      range && html("span", { class: "badge required" }, `requires ${rangeText(metric, range.min, range.max)}`),
      html("p", { class: "lead" }, prose(metric.meaning)),
    ),
    svg(
      "svg",
      { viewBox: `0 0 ${BARS.width} ${BARS.height}`, role: "img", "aria-label": summary },
      band,
      rows.filter(({ values }) => values.length).map(row),
      ticks(from, to, 6, whole).filter(isPossible).map(tick),
    ),
  );
}
