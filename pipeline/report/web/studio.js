// The studio: its parts come from the server, and it follows the curve as that is edited.

import { App } from "./app.js";
import { Data, filmsOf } from "./data.js";
import { button, fill, fillLater, html, icon } from "./dom.js";
import { drawFrame } from "./picture.js";
import { Match } from "./play.js";
import { grouped, sentence, titled } from "./words.js";

/** Milliseconds between two looks at the studio's status. */
const POLL = 250;

/** The versions of the last run that ended, and of the one whose levels are on the page. */
const seen = { version: null, shown: null };

const matches = new WeakMap();

async function request(what, more) {
  const body = JSON.stringify({ do: what, ...more });
  const headers = { "Content-Type": "application/json" };
  const response = await fetch("/api", { method: "POST", headers, body }).catch(() => null);
  if (!response) throw new Error("the studio has stopped");
  const reply = response.ok ? await response.json() : { error: await response.text() };
  if (reply.error) throw new Error(reply.error.replace(/^error: /, ""));
  return reply;
}

/** Parts are fetched one at a time, which leaves connections free for play. */
function partsOf(version) {
  let last = Promise.resolve();
  return (name) => {
    const next = () => request("part", { version, name });
    return (last = last.then(next, next));
  };
}

function playTab(film) {
  const ask = (what, position) => request(what, { version: film.version ?? seen.shown, position });
  if (!matches.has(film)) matches.set(film, new Match(film, ask));
  return [{ name: "Play", open: () => matches.get(film).open() }];
}

function toast(kind, text) {
  const note = html("div", { class: `toast verdict ${kind}`, popover: "manual", role: "status" }, icon(kind), html("div", {}, sentence(text)));
  document.querySelector(".toast")?.remove();
  document.body.append(note);
  note.showPopover();
  setTimeout(() => note.remove(), 8000);
}

/** Both change the lock file, and a lock is for good, so each asks first. */
function pinButtons({ number, locked, stage }) {
  const pin = (what, label, question) => {
    const act = async (event) => {
      if (!confirm(question)) return;
      const pressed = event.currentTarget;
      pressed.disabled = true;
      await request(what, { version: seen.shown, number }).then(
        ({ done }) => toast("yes", done),
        (error) => toast("no", error.message),
      );
      pressed.disabled = false;
    };
    return button(label, act);
  };
  return (
    !locked && [
      stage.params && pin("veto", "Veto", `Replace level ${number} with its stage's next best? No other level changes.`),
      pin("lock", [icon("lock"), "Lock through here"], `Lock levels 1 to ${number}? No edit to the curve will change them again.`),
    ]
  );
}

const studio = new App({ invitation: "Open a level to play it, veto it or lock it.", tabsFor: playTab, actionsFor: pinButtons });

async function drawDrafts(version) {
  const tile = (film) => {
    const [name, draft] = [`${film.file}:${film.line}`, { ...film, version }];
    const thumbnail = html("span", { class: "canvas", "aria-hidden": "true" }, drawFrame(film.still, film.level));
    const open = () => studio.openFilm(draft, name);
    // Its author has just saved it, and is waiting for the new verdict.
    if (studio.viewer.current?.title === name) open();
    return button([thumbnail, html("span", { class: "caption" }, html("b", {}, name))], open, { class: "tile" });
  };
  const films = filmsOf(await request("drafts", { version })).filter((film) => film.frames.length);
  return films.length > 0 && [html("h3", {}, "Its hand-made levels, as they are now"), html("div", { class: "gallery" }, films.map(tile))];
}

function showProblem({ problem, version, shown }) {
  const fate = shown ? "The last run that worked is still shown below." : "Nothing has been written.";
  fill(
    document.getElementById("problem"),
    problem &&
      html(
        "div",
        { class: "card", role: "alert" },
        html("h2", {}, icon("spike"), "The curve did not generate"),
        html("pre", {}, problem),
        html("p", { class: "lead" }, `Mend it and save. ${fate}`),
        fillLater(html("div"), drawDrafts(version)),
      ),
  );
  if (problem) scrollTo(0, 0);
}

function showStatus(kind, words) {
  const status = document.getElementById("status");
  if (status.textContent !== words) fill(status, words);
  status.className = kind;
  document.body.classList.toggle("stale", kind !== "live");
}

function progressWords(progress) {
  if (!progress) return "Reading the curve…";
  const share = Math.min(99, Math.floor((100 * progress.done) / progress.levels));
  return `Generating: ${share}%, ${grouped(progress.sampled)} sampled`;
}

async function showRun(version) {
  const data = await Data.open(partsOf(version));
  const level = data.levels[studio.viewer.current?.level?.number - 1];
  seen.shown = version;
  if (!level) studio.viewer.close();
  studio.show(data);
  if (level) await studio.openLevel(level);
}

async function follow() {
  const status = await request("status");
  if (status.shown && status.shown !== seen.shown) await showRun(status.shown);
  if (status.version !== seen.version) showProblem(status);
  seen.version = status.version;
  if (status.busy) showStatus("working", progressWords(status.progress));
  else if (status.problem) showStatus("failed", "The curve has an error");
  else showStatus("live", "Up to date");
}

for (;;) {
  let pause = POLL;
  try {
    await follow();
  } catch (error) {
    showStatus("failed", titled(error.message));
    pause *= 4;
  }
  await new Promise((resolve) => setTimeout(resolve, pause));
}
