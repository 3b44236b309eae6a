// Every level as its game looks, a page at a time.

import { isAtLimit } from "./data.js";
import { button, clamp, fill, fillLater, html, icon, iconButton, menu, section, setEnabled, toast } from "./dom.js";
import { drawFrame } from "./picture.js";
import { count, grouped } from "./words.js";

const PAGE = 24;

export function badgesOf(level) {
  return [
    level.spike && html("span", { class: "badge warn", title: level.spike }, icon("spike"), "spike"),
    level.locked && html("span", { class: "badge" }, icon("lock"), "locked"),
    level.revision > 0 && html("span", { class: "badge" }, level.retired ? "retired" : `revision ${level.revision}`),
  ];
}

function levelTile({ data, choices, openLevel }, level, headline) {
  const thumbnail = data.replay(level).then((replay) => drawFrame(choices.solved ? replay.unroll().at(-1) : replay.still, replay.level));
  const fact = (metric) => {
    const value = level.metrics[metric.name];
    if (value == null) return null;
    if (metric.name === "moves") return count(value, data.isLogic ? "step" : "move");
    return `${metric.title} ${metric.write(value)}${isAtLimit(level.stage, metric, value) ? " or more" : ""}`;
  };
  const caption = html(
    "span",
    { class: "caption" },
    html("span", { class: "line" }, html("b", {}, grouped(level.number)), html("span", { class: "stage" }, level.stage.name), badgesOf(level)),
    html("span", {}, headline.map(fact).filter(Boolean).join(" · ")),
  );
  const canvas = fillLater(html("span", { class: "canvas", "aria-hidden": "true" }), thumbnail);
  return button([canvas, caption], () => openLevel(level, { followsGallery: true }), { class: "tile", "data-level": level.number });
}

export function gallerySection(app) {
  const { data, choices } = app;
  const metrics = data.metricsOf(data.levels);
  const filters = new Map([
    ["All levels", data.levels],
    ["Spikes", data.levels.filter((level) => level.spike)],
    ...data.stages.map((stage) => [`Stage ${stage.name}`, stage.levels]),
  ].filter(([, levels]) => levels.length));
  const orders = metrics.flatMap(({ name, title }) => [[`+${name}`, `${title}, lowest first`], [`-${name}`, `${title}, highest first`]]);
  const [tiles, pager] = [html("div", { class: "gallery" }), html("div", { class: "pager" })];
  let levels = [];

  const draw = () => {
    const sortedBy = metrics.find(({ name }) => name === choices.order?.slice(1));
    const key = (level) => (choices.order[0] === "+" ? 1 : -1) * level.metrics[sortedBy.name];
    const rank = (level) => (Number.isNaN(key(level)) ? Number.MAX_VALUE : key(level));
    const listed = filters.get(choices.filter) ?? data.levels;
    levels = sortedBy ? listed.toSorted((a, b) => rank(a) - rank(b)) : listed;
    const pages = Math.ceil(levels.length / PAGE);
    const page = clamp(choices.page ?? 0, 0, pages - 1);
    const shown = levels.slice(page * PAGE, (page + 1) * PAGE);
    const headline = [...new Set([sortedBy ?? metrics[0], data.metric("moves")])].filter(Boolean);
    fill(tiles, shown.map((level) => levelTile(app, level, headline)));
    Promise.allSettled(shown.map((level) => data.replay(level))).then((replays) => {
      const wide = replays.filter(({ value }) => value?.still.picture?.width > 1.7 * value?.still.picture?.height);
      tiles.classList.toggle("wide", wide.length > replays.length / 2);
    });

    pager.hidden = pages < 2;
    setEnabled(earlier, page > 0);
    setEnabled(later, page < pages - 1);
    choices.page = page;
    fill(place, `${grouped(page * PAGE + 1)}–${grouped(page * PAGE + shown.length)} of ${grouped(levels.length)}`);
  };
  const change = (changes) => {
    Object.assign(choices, { page: 0 }, changes);
    draw();
  };
  const earlier = iconButton("back", "Previous page", () => change({ page: choices.page - 1 }));
  const later = iconButton("forward", "Next page", () => change({ page: choices.page + 1 }));
  const place = html("span");
  fill(pager, earlier, place, later);
  draw();

  const goTo = (event) => {
    const level = data.levels[event.target.valueAsNumber - 1];
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (level) app.openLevel(level, { followsGallery: true });
    else toast("unknown", `Give a level from 1 to ${grouped(data.levels.length)}.`);
  };
  const reveal = (number) => {
    const at = levels.findIndex((level) => level.number === number);
    if (at >= 0 && Math.floor(at / PAGE) !== choices.page) change({ page: Math.floor(at / PAGE) });
    const tile = tiles.querySelector(`[data-level="${number}"]`);
    tile?.focus({ preventScroll: true });
    tile?.scrollIntoView({ block: "nearest" });
  };
  app.gallery = { listed: () => levels, reveal };
  const tools = [
    menu("Show", [...filters.keys()].map((name) => [name, name]), choices.filter, (filter) => change({ filter })),
    menu("Order", [[null, "Playing order"], ...orders], choices.order, (order) => change({ order })),
    menu("Drawn", [[false, "At the start"], [true, "Solved"]], choices.solved, (solved) => change({ solved, page: choices.page })),
    data.levels.length > PAGE &&
      html("label", { class: "field" }, "Go to", html("input", { type: "number", min: 1, max: data.levels.length, onkeydown: goTo })),
    pager,
  ];
  return section("levels", "Levels", app.invitation, tools, tiles);
}
