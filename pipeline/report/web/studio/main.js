// The studio: its parts come from the server, and it follows the curve as that is edited.

import { App } from "../app.js";
import { Data } from "../data.js";
import { button, fill, html } from "../dom.js";
import { grouped, sentence, titled } from "../words.js";
import { POLL, partsOf, pause, request, seen } from "./api.js";
import { levelTools, wanted } from "./changes.js";
import { Editor } from "./editor.js";
import { Match } from "./match.js";
import { draftsOf, problemNotice, showDrafts, showProblem } from "./problem.js";

/** The game and the edits of each level that has been opened. They go by the level itself, so that a new run keeps them. */
const sessions = new Map();

/** A level's JSON less its budget, which a run may change under a game. */
function boardOf(replay) {
  return `${replay.attempt} ${replay.level.replace(/"budget":\d+/, "")}`;
}

function sessionOf(replay) {
  if (!sessions.has(boardOf(replay))) sessions.set(boardOf(replay), { match: new Match(), editor: new Editor() });
  return sessions.get(boardOf(replay));
}

function hasWork({ match, editor }) {
  return match.steps.length > 0 || editor.hasEdits;
}

/** Goes on showing a level that a save has taken out of the curve, under a notice. */
function showAsItWas(subject, ...words) {
  const [number, notice] = [subject.level?.number ?? subject.number, html("p", { class: "notice" }, words)];
  studio.viewer.open({ ...subject, replay: { ...subject.replay }, level: null, number, notice });
}

/** A way back to the edits of a level that stood where this one does, or past it if this is the last. */
function earlierEditNotice(subject) {
  const last = subject.data.levels.length;
  const stoodHere = ({ title, level, number = level?.number }) => title === subject.title || (number > last && subject.level?.number === last);
  const earlier = [...sessions.values()].findLast(({ editor }) => editor.hasEdits && stoodHere(editor.subject) && editor !== sessionOf(subject.replay).editor);
  const goBack = () => showAsItWas(earlier.editor.subject, "This level is from before a save. Your edit is under Edit.");
  return earlier && !subject.replay.reason && html("p", { class: "notice" }, `You have an edit of what was ${earlier.editor.subject.title.replace("Level", "level")}. `, button("Go back to it", goBack, { class: "small" }));
}

function studioTabs(subject) {
  const { match, editor } = sessionOf(subject.replay);
  fill(changedNotice, subject.notice ?? earlierEditNotice(subject));
  return [{ name: "Play", open: () => match.open(subject.data, subject.replay) }, { name: "Edit", open: () => editor.open(subject) }];
}

const studio = new App({ invitation: "Open a level to play it, edit it or change it.", tabsFor: studioTabs, toolsFor: levelTools });

const [errorNotice, changedNotice] = [html("div", { role: "alert" }), html("div", { role: "status" })];
fill(studio.viewer.notices, errorNotice, changedNotice);

/**
 * Brings the open level up to date. `replay` is what now stands in its place, if anything does, and `open` opens that.
 * A game or an edit in progress is never taken away, unless the change was asked for on the page.
 */
function refreshViewer(replay, open, isWanted) {
  const { current } = studio.viewer;
  const isBusy = hasWork(sessionOf(current.replay)) && !isWanted;
  if (replay && (!isBusy || boardOf(replay) === boardOf(current.replay))) return open();
  if (replay) return showAsItWas(current, "The last save has put another level here. ", button("Show the new one", open, { class: "small" }));
  return showAsItWas(current, "The curve no longer has this level. Under Play it keeps the budget that it had.");
}

/** The same for an example of a rejection, which the new run may have too. */
async function refreshExample(data, current) {
  const stage = data.stages.find(({ name }) => name === current.stage);
  const replay = stage && (await data.candidates(stage)).replays.find((other) => other.frames.length && boardOf(other) === boardOf(current.replay));
  if (studio.viewer.current !== current) return;
  if (replay) studio.viewer.open({ ...current, data, replay, notice: null });
  else showAsItWas(current, "This example is from before the last save. Its cause, and its budget under Play, are as they were then.");
}

function placeOfReplay({ file, line }) {
  return file && line && `${file}:${line}`;
}

async function showRun(version) {
  const data = await Data.open(partsOf(version));
  Object.assign(seen, { shown: version, drafts: null });
  studio.show(data);
  const [{ current }, { number, place }] = [studio.viewer, wanted];
  Object.assign(wanted, { number: null, place: null });
  if (!current) return;
  if (current.replay.reason && !place) return refreshExample(data, current);
  const at = (place) => place && data.levels.find((level) => level.place === place);
  const level = at(place) || (!current.level?.locked && at(placeOfReplay(current.replay))) || data.levels[(current.level?.number ?? current.number) - 1];
  const replay = level && (await data.replay(level));
  if (studio.viewer.current === current) await refreshViewer(replay, () => studio.openLevel(level), Boolean(place) || number === level?.number);
}

/** The drafts may take a while to judge, and the status is followed meanwhile. */
async function showFailure(status) {
  showProblem(status);
  fill(errorNotice, status.problem && problemNotice(status.problem));
  const drafts = status.problem ? await draftsOf(status.version).catch(() => []) : [];
  if (status.version !== seen.version) return;
  showDrafts(drafts, (draft) => studio.viewer.open(draft));
  const { current } = studio.viewer;
  const draft = current && !current.level?.locked && drafts.find(({ title }) => title === placeOfReplay(current.replay));
  if (draft) refreshViewer(draft.replay, () => studio.viewer.open(draft), wanted.place === draft.title);
  if (status.problem) wanted.place = null;
}

function showStatus(kind, words) {
  const status = document.getElementById("status");
  if (status.textContent !== words) fill(status, words);
  status.className = kind;
  document.body.classList.toggle("stale", kind !== "live");
}

function showProgress(progress) {
  const share = progress ? Math.min(99, Math.floor((100 * progress.done) / progress.levels)) : 0;
  showStatus("working", progress ? `Generating: ${share}%, ${grouped(progress.sampled)} tried` : "Reading the curve…");
  const bar = html("progress", { max: 100, value: share, "aria-label": "Generating" });
  fill(document.getElementById("progress"), progress?.climb && html("p", { class: "card" }, bar, html("span", {}, sentence(progress.climb))));
}

async function follow() {
  const status = await request("status");
  const isNew = status.version !== seen.version;
  if (status.shown && status.shown !== seen.shown) await showRun(status.shown);
  seen.version = status.version;
  if (isNew) showFailure(status);
  if (status.busy) return showProgress(status.progress);
  fill(document.getElementById("progress"));
  return status.problem ? showStatus("failed", "The curve has an error") : showStatus("live", "Up to date");
}

for (;;) {
  try {
    await follow();
    await pause(POLL);
  } catch (error) {
    showStatus("failed", titled(error.message));
    await pause(4 * POLL);
  }
}
