// One level in a dialog: its solution, and whatever other tabs the page adds. While it is open it has an
// entry in the browser's history, so that Back closes it.

import { button, fill, html, iconButton, keepingFocus, setEnabled } from "./dom.js";
import { factsOf, faultLines } from "./facts.js";
import { badgesOf } from "./gallery.js";
import { playback } from "./playback.js";
import { grouped } from "./words.js";

/**
 * @typedef {object} Subject What the viewer shows.
 * @property {object} data
 * @property {object} replay
 * @property {string} title
 * @property {string} stage The name of its stage.
 * @property {object} [level] The catalogue's entry, which a rejected level or a draft lacks.
 *
 * @typedef {object} Tab
 * @property {string} name
 * @property {() => {main: Node, side?: Node, focus?: Element, hasOwnFacts?: boolean, press?: (event: KeyboardEvent) => boolean, stop?: () => void}} open
 */

/** As an image, in which nothing can run. */
function puzzleGraph(replay) {
  const src = `data:image/svg+xml,${encodeURIComponent(replay.chart)}`;
  const about = "Boxes are actions and doors; rounded ones are items and facts. A solid arrow gives what is needed, " +
    "a dashed one takes it away, and a dotted one opens the way.";
  return {
    main: html("div", { class: "puzzle-graph", tabindex: 0 }, html("img", { src, alt: "The puzzle graph" })),
    side: [html("h3", {}, "Puzzle graph"), html("p", { class: "lead" }, about)],
  };
}

export class Viewer {
  #dialog = document.getElementById("viewer");
  #panel = null;
  /** The name of the tab that was chosen last, and the step that the open level's solution is at. */
  #tab = null;
  #place = { step: 0 };
  #asked = 0;
  /** Whether Next follows the gallery's filter and order, and closing goes to the level's tile. */
  #followsGallery = false;
  #afterBack = null;
  /** For what the reader must know while the dialog hides the page. */
  notices = html("div", { class: "notices" });
  /** @type {?Subject} */
  current = null;

  constructor(app) {
    this.app = app;
    this.#dialog.addEventListener("close", () => this.#dialog.open || this.#closed());
    // On the click, so that the rest of a tap cannot land on what lies beneath.
    let isOutside = false;
    this.#dialog.addEventListener("pointerdown", (event) => (isOutside = event.target === this.#dialog));
    this.#dialog.addEventListener("click", (event) => isOutside && event.target === this.#dialog && this.close());
    // On the document, since redrawing can take the focus out of the dialog.
    document.addEventListener("keydown", (event) => {
      const isShortcut = event.altKey || ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() !== "z");
      if (!isShortcut && !event.target.matches("input, textarea, select") && this.#panel?.press?.(event)) event.preventDefault();
    });
    addEventListener("popstate", () => {
      if (this.#afterBack) setTimeout(this.#afterBack);
      this.#afterBack = null;
    });
  }

  close() {
    this.#asked += 1;
    this.#dialog.close();
  }

  #closed() {
    const level = this.#followsGallery && this.current?.level;
    const goToTile = () => level && this.app.gallery.reveal(level.number);
    this.#panel?.stop?.();
    [this.current, this.#panel] = [null, null];
    if (history.state?.isViewer) {
      this.#afterBack = goToTile;
      return history.back();
    }
    if (location.hash.startsWith("#level-")) history.replaceState(null, "", location.pathname + location.search);
    setTimeout(goToTile);
  }

  async openLevel(level, { followsGallery = this.#dialog.open && this.#followsGallery, isLinked = false } = {}) {
    const [asked, { data }] = [++this.#asked, this.app];
    const replay = await data.replay(level);
    if (asked !== this.#asked) return;
    this.#followsGallery = followsGallery;
    this.open({ data, replay, level, title: `Level ${grouped(level.number)}`, stage: level.stage.name }, isLinked);
  }

  /** @param {Subject} subject */
  open(subject, isLinked = false) {
    const [wasOpen, address] = [this.#dialog.open, subject.level ? `#level-${subject.level.number}` : location.pathname + location.search];
    if (wasOpen) history.replaceState(history.state, "", address);
    else if (!isLinked) history.pushState({ isViewer: true }, "", address);
    if (subject.replay.level !== this.current?.replay.level) this.#place = { step: 0 };
    this.current = subject;
    keepingFocus(this.#dialog, () => this.#draw(subject), () => this.#panel.focus);
    if (wasOpen) return;
    this.#dialog.showModal();
    this.#panel.focus?.focus({ preventScroll: true });
  }

  #draw(subject) {
    const [{ data, replay, level }, { tabsFor, toolsFor }] = [subject, this.app];
    const [first, ...others] = tabsFor(subject);
    const solution = { name: replay.steps.length ? "Solution" : "Start", open: () => playback(data, replay, { place: this.#place }) };
    const tabs = [first, (replay.steps.length || !first) && solution, replay.chart && { name: "Graph", open: () => puzzleGraph(replay) }, ...others].filter(Boolean);
    const [main, side] = [html("div", { class: "main" }), html("aside", { tabindex: 0, "aria-label": "About the level" })];
    const faults = replay.faults ?? (replay.why ? [{ name: replay.reason, why: replay.why }] : []);
    const choose = (tab) => {
      this.#panel?.stop?.();
      this.#panel = tab.open();
      buttons.forEach((each, place) => each.setAttribute("aria-pressed", String(tabs[place] === tab)));
      fill(main, this.#panel.main);
      const why = faults.length > 0 && html("div", { class: "faults" }, html("h3", {}, replay.reason ? "Rejected" : "It fails its stage"), faultLines(data, faults));
      fill(side, this.#panel.hasOwnFacts ? this.#panel.side : [why, this.#panel.side, toolsFor(subject), factsOf(data, replay, level)]);
    };
    const buttons = tabs.map((tab) => button(tab.name, () => ((this.#tab = tab.name), choose(tab))));
    fill(this.#dialog, html("div", { class: "screen" }, this.#head(subject, buttons), this.notices, main), side);
    choose(tabs.find((tab) => tab.name === this.#tab) ?? (replay.corner ? solution : tabs[0]));
  }

  #head({ data, replay, level, title, stage }, tabs) {
    const listed = this.#followsGallery ? this.app.gallery.listed() : [];
    const order = listed.includes(level) ? listed : data.levels;
    const neighbour = (name, label, step) => {
      const other = order[order.indexOf(level) + step];
      return setEnabled(iconButton(name, label, () => this.openLevel(other)), Boolean(other));
    };
    const name = html(
      "div",
      { class: "name" },
      html("h2", { id: "viewer-title" }, title),
      html("span", { class: "stage" }, stage),
      level && badgesOf(level),
      replay.attempt != null && html("span", { class: "badge attempt", title: "The seed of the luck that is shown" }, `attempt ${replay.attempt}`),
    );
    const steps = level && [neighbour("back", "Previous level", -1), neighbour("forward", "Next level", 1)];
    return html("header", {}, name, tabs.length > 1 && html("div", { class: "tabs" }, tabs), html("div", { class: "controls" }, steps, iconButton("close", "Close", () => this.close())));
  }
}
