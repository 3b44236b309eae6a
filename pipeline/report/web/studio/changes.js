// Changing the project from the page: vetoing, locking, and revising a level that has shipped.

import { button, html, icon, setEnabled, toast } from "../dom.js";
import { prose, sentence } from "../words.js";
import { request, seen } from "./api.js";

/** What to open after the run that a change starts: a level's `number` or its `place` in a file. */
export const wanted = { number: null, place: null };

/** A button that writes to the project. It asks first, unless `question` gives nothing, and says what was done. */
export function changeButton(label, question, change, attributes) {
  const act = async () => {
    const words = question();
    if (words && !confirm(words)) return;
    setEnabled(element, false).classList.add("working");
    try {
      const { done, warnings = [] } = await change();
      toast("yes", [done, ...warnings].map((line) => html("p", {}, sentence(line))));
    } catch (error) {
      Object.assign(wanted, { number: null, place: null });
      toast("no", /^[a-z]+ /.test(error.message) ? sentence(error.message) : prose(error.message));
    }
    setEnabled(element, true).classList.remove("working");
  };
  const element = button(label, act, attributes);
  return element;
}

/** Sends a change to a level, which is then opened in its new form. */
export function changeLevel(what, number, more) {
  wanted.number = number;
  return request(what, { version: seen.shown, number, ...more });
}

export function levelTools({ data, replay, level }) {
  if (!level) return null;
  const { number, locked, stage, revision, retired } = level;
  const ask = (label, question, what, more) => changeButton(label, () => question, () => changeLevel(what, number, more));
  const revise = (label, question, change) => ask(label, question, "revise", { change });
  if (!locked) {
    const veto = stage.params && ask("Veto", `Replace level ${number} with its stage's next best? No other level changes.`, "veto");
    const lock = ask([icon("lock"), "Lock through here"], `Lock levels 1 to ${number}? No edit to the curve will change them again.`, "lock");
    return [html("h3", {}, "In the catalogue"), html("div", { class: "controls" }, veto, lock)];
  }
  const moves = html("input", { type: "number", min: 1, value: replay.budget, "aria-label": "Budget, in moves" });
  const setBudget = changeButton("Set the budget", () => `Give level ${number} ${moves.value} moves?`, () => changeLevel("revise", number, { change: { budget: moves.value } }));
  const tools = [
    stage.params && revise("Replace", `Put another level of its stage in the place of level ${number}?`, "replace"),
    stage.params && revise("Replace with an easier one", `Put an easier level in the place of level ${number}?`, "easier"),
    !retired && revise("Retire", `Mark level ${number} for your game to skip?`, "retire"),
    revision > 0 && revise("Revert", `Take back the last change to level ${number}?`, "revert"),
    replay.budget != null && !data.isLogic && html("span", { class: "controls" }, moves, setBudget),
  ];
  const lead = "It is locked. A change raises its revision and touches no other level.";
  return [html("h3", {}, "Change this shipped level"), html("p", { class: "lead notation" }, lead), html("div", { class: "controls" }, tools)];
}
