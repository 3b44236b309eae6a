// A run that failed: its message, and its hand-made levels as they are now.

import { Data, replaysOf } from "../data.js";
import { button, fill, html, icon } from "../dom.js";
import { drawFrame } from "../picture.js";
import { sentence } from "../words.js";
import { request, seen } from "./api.js";

/** The hand-made levels of the run that failed, as subjects for the viewer. */
export async function draftsOf(version) {
  const part = await request("drafts", { version });
  if (!part.game) return [];
  seen.drafts = version;
  const data = Data.ofGame(part.game);
  const subject = (replay) => ({ data, replay: { ...replay, isDraft: true }, title: `${replay.file}:${replay.line}`, stage: replay.stage });
  return replaysOf(part).filter((replay) => replay.frames.length).map(subject);
}

function draftTile(subject, open) {
  const { replay: { still, level, faults }, title, data } = subject;
  const thumbnail = html("span", { class: "canvas", "aria-hidden": "true" }, drawFrame(still, level));
  const badge = ({ name }) => html("span", { class: "badge bad" }, icon("no"), name);
  const verdict = faults.length ? [html("span", { class: "line" }, faults.map(badge)), html("span", { class: "why" }, sentence(data.cause(faults[0].name, faults[0].why)))] : "It passes.";
  return button([thumbnail, html("span", { class: "caption" }, html("b", {}, title), verdict)], () => open(subject), { class: faults.length ? "tile failing" : "tile" });
}

export function showDrafts(drafts, open) {
  const tiles = html("div", { class: "gallery" }, drafts.map((draft) => draftTile(draft, open)));
  if (drafts.length) document.querySelector("#problem > .card")?.append(html("div", {}, html("h3", {}, "Its hand-made levels, as they are now"), tiles));
}

/** Shows a run's error on the page, or clears the last one. */
export function showProblem({ problem, shown }) {
  const fate = shown ? "The last run that worked is still shown below." : "Nothing has been written.";
  const message = html("div", { role: "alert" }, html("h2", {}, icon("spike"), "The curve did not generate"), html("pre", { tabindex: 0 }, problem));
  fill(document.getElementById("problem"), problem && html("div", { class: "card" }, message, html("p", { class: "lead" }, `Mend it and save. ${fate}`)));
  if (problem) scrollTo(0, 0);
}

/** The same error for the viewer, which hides the page. */
export function problemNotice(problem) {
  const summary = html("summary", {}, html("b", {}, "The curve did not generate: "), problem.replace(/^error: /, "").split("\n")[0]);
  return html("details", { class: "notice bad" }, summary, html("pre", { tabindex: 0 }, problem));
}
