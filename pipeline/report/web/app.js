// The page as a whole. The report and the studio differ in where its data comes from, and in what
// the studio adds to the viewer.

import { chartSection } from "./chart.js";
import { fill, html, keepingFocus, toast } from "./dom.js";
import { gallerySection } from "./gallery.js";
import { playersSection } from "./players.js";
import { rejectedIn, stageSections } from "./stages.js";
import { Viewer } from "./viewer.js";
import { count, grouped, percent, prose } from "./words.js";

function summary(data) {
  const total = (of) => data.stages.reduce((sum, stage) => sum + of(stage), 0);
  const [sampled, spikes] = [total((stage) => stage.sampled), data.levels.filter((level) => level.spike).length];
  const figures = [
    ["Levels", grouped(data.levels.length)],
    ["Stages", grouped(data.stages.length)],
    ["Sampled", grouped(sampled)],
    sampled > 0 && ["Rejected", percent(total(rejectedIn) / sampled)],
    total((stage) => stage.tried) > 0 && ["Tried in climbs", grouped(total((stage) => stage.tried))],
    ["Spikes", grouped(spikes)],
    data.locked > 0 && ["Locked", grouped(data.locked)],
  ];
  const figure = ([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
  return html(
    "header",
    { class: "summary" },
    html("div", {}, html("h1", {}, data.game, html("small", {}, data.file)), html("p", { class: "lead" }, data.summary)),
    html("dl", {}, figures.filter(Boolean).map(figure)),
  );
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

export class App {
  data = null;
  /** What the reader has chosen to look at. It outlasts a change of data. */
  choices = {};
  viewer = new Viewer(this);
  /** The gallery sets this: `listed()` are its levels in its order, and `reveal(number)` goes to one's tile. */
  gallery = null;
  openLevel = (level, how) => this.viewer.openLevel(level, how).catch((error) => toast("no", error.message));

  constructor({ invitation, tabsFor = () => [], toolsFor = () => null }) {
    Object.assign(this, { invitation, tabsFor, toolsFor });
    document.getElementById("theme").addEventListener("click", switchTheme);
    addEventListener("popstate", () => this.#followLink());
  }

  show(data) {
    const [main, isFirst] = [document.querySelector("main"), !this.data];
    this.data = data;
    document.title = `${data.game} · ${data.file} · winnable`;
    // Parts arrive late, and the page must not shrink under the reader meanwhile.
    if (!isFirst) main.style.minHeight = `${scrollY + innerHeight}px`;
    const notices = data.notices.map((notice) => html("p", { class: "notice" }, prose(notice)));
    keepingFocus(main, () => fill(main, summary(data), notices, chartSection(this), playersSection(this), gallerySection(this), stageSections(this)));
    if (!isFirst) return;
    // The section that the address names was not there when the browser looked for it.
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
    if (location.hash) this.#followLink();
  }

  /** Opens the level that the address names, or closes the viewer if it names none. */
  #followLink() {
    const [number, levels = []] = [location.hash.match(/^#level-(.*)$/)?.[1], this.data?.levels];
    if (levels[number - 1]) return this.openLevel(levels[number - 1], { followsGallery: true, isLinked: true });
    this.viewer.close();
    if (number != null && this.data) toast("unknown", `There is no level ${number}: the catalogue has ${count(levels.length, "level")}.`);
  }
}
