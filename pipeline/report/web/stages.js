// The stages: a table of them all, and for the chosen one its funnel, its examples and its metrics.

import { courseFigures, varietyFigure } from "./climbs.js";
import { isAtLimit, requirement } from "./data.js";
import { button, extent, fill, fillLater, html, menu, section } from "./dom.js";
import { histogram } from "./histogram.js";
import { drawFrame } from "./picture.js";
import { count, grouped, paramsList, percent, prose, rangeText, rejectionMeaning, sentence } from "./words.js";

export function rejectedIn(stage) {
  return stage.funnel.reduce((sum, [, times]) => sum + times, 0);
}

function lockedIn(stage) {
  return stage.levels.filter((level) => level.locked).length;
}

function isAllLocked(stage) {
  return stage.sampled === 0 && lockedIn(stage) > 0;
}

function commonest(funnel) {
  return funnel.toSorted((a, b) => b[1] - a[1])[0]?.[0];
}

/** A bar of `whole`, solid as far as `passed` and hatched for `removed` more. */
function gauge(passed, removed, whole) {
  const piece = (kind, amount) => amount > 0 && html("i", { class: kind, style: `width: ${(100 * amount) / whole}%` });
  return html("span", { class: "gauge", "aria-hidden": "true" }, piece("passed", passed), piece("removed", removed));
}

function stageRow(data, stage, choose) {
  const rejected = rejectedIn(stage);
  const [first, last] = extent(stage.levels.map((level) => level.number)).map(grouped);
  const range = ({ metric, min, max }) => `${data.metric(metric).title} ${rangeText(data.metric(metric), min, max)}`;
  const number = (text) => html("td", { class: "number" }, text);
  return html(
    "tr",
    { onclick: () => choose(stage) },
    html("th", { scope: "row" }, html("button", { type: "button", class: "link" }, stage.name)),
    html("td", {}, stage.levels.length > 1 ? `${first}–${last}` : stage.levels.length ? first : ""),
    html("td", {}, stage.require.map(range).join("; ")),
    number(isAllLocked(stage) ? "locked" : stage.tried ? count(stage.sampled, "climb") : grouped(stage.sampled)),
    number(grouped(stage.kept)),
    number(stage.sampled > 0 && [gauge(stage.sampled - rejected, rejected, stage.sampled), percent(1 - rejected / stage.sampled)]),
    html("td", {}, html("code", {}, commonest(stage.funnel))),
  );
}

function drawFunnel(stage, chosen, choose) {
  const whole = Math.max(stage.sampled, stage.kept);
  const cells = (name, passed, removed, figure) => [html("span", {}, name), gauge(passed, removed, whole), html("b", {}, figure)];
  const total = (name, amount) => html("div", { class: "step" }, cells(name, amount, 0, grouped(amount)));
  let left = stage.sampled;
  const filter = ([name, times]) =>
    button(cells(html("code", {}, name), (left -= times), times, `−${grouped(times)}`), () => choose(name), {
      class: "step",
      "aria-pressed": String(name === chosen),
    });
  const locked = lockedIn(stage) > 0 && total("Locked", lockedIn(stage));
  if (isAllLocked(stage)) return locked;
  return [
    total(stage.tried ? "Climbs" : stage.params ? "Sampled" : "Hand-made", stage.sampled),
    stage.funnel.map(filter),
    total("Passed", left),
    total("Kept", stage.kept),
    locked,
  ];
}

async function drawExamples({ data, viewer }, stage, reason) {
  if (!reason) return html("p", { class: "empty" }, isAllLocked(stage) ? "Its levels are locked, so no candidate was sampled." : "No candidate was rejected.");
  const { replays, sampled } = await data.candidates(stage);
  const example = (replay) => {
    const caption = html("span", { class: "caption" }, html("b", {}, `Seed ${replay.seed}`), html("span", {}, sentence(data.cause(reason, replay.why))));
    if (!replay.frames.length) return html("div", { class: "tile" }, caption);
    const thumbnail = html("span", { class: "canvas", "aria-hidden": "true" }, drawFrame(replay.still, replay.level));
    return button([thumbnail, caption], () => viewer.open({ data, replay, title: "Rejected", stage: stage.name }), { class: "tile" });
  };
  const examples = replays.filter((replay) => replay.reason === reason).map(example);
  const none = sampled ? `There is no example among the first ${count(sampled, "candidate")}.` : "No candidate was measured again for this report, so there is no example.";
  return [
    html("h3", {}, "Rejected as ", html("code", {}, reason)),
    html("p", { class: "lead" }, prose(rejectionMeaning(reason))),
    examples.length ? html("div", { class: "examples" }, examples) : html("p", { class: "empty" }, none),
  ];
}

function stageDetail(app, stage) {
  const [funnel, examples] = [html("div", { class: "funnel" }), html("div")];
  const choose = (reason) => {
    fill(funnel, drawFunnel(stage, reason, pick));
    fill(examples, fillLater(html("div"), drawExamples(app, stage, reason)));
  };
  const pick = (reason) => {
    app.choices.reason = reason;
    choose(reason);
    funnel.querySelector("[aria-pressed=true]").focus();
  };
  const wanted = stage.funnel.find(([name]) => name === app.choices.reason);
  choose(wanted?.[0] ?? commonest(stage.funnel));
  const climbs = stage.tried > 0 && `Its climbs tried ${count(stage.tried, "level")}.`;
  const terms = [stage.params && paramsList(...stage.params), climbs, stage.allow.length > 0 && `Waives ${stage.allow.join(", ")}.`];
  const head = [html("h3", {}, `Funnel of ${stage.name}`), terms.map((line) => html("p", { class: "lead" }, line))];
  return [html("div", { class: "card" }, head, funnel), html("div", { class: "card" }, examples)];
}

async function drawDistributions(app, stage) {
  const { data } = app;
  const { spreads, sampled, nearest } = await data.candidates(stage);
  const metrics = data.metricsAmong([...Object.keys(spreads), ...data.metricsOf(stage.levels).map(({ name }) => name)]);
  const [required, varied, fixed] = [[], [], []];
  for (const metric of metrics) {
    const kept = stage.levels.map((level) => level.metrics[metric.name]).filter((value) => value != null);
    const [candidates, range] = [spreads[metric.name] ?? [], requirement(stage, metric)];
    const [least, most] = extent([...candidates, ...kept]);
    if (range || least < most) (range ? required : varied).push(histogram(metric, candidates, kept, range));
    else fixed.push(`\`${metric.name}\` ${metric.write(least)}${isAtLimit(stage, metric, least) ? " or more" : ""}`);
  }
  const notes = [
    fixed.length && `The same throughout: ${fixed.join(", ")}.`,
    stage.tried && "The candidates are plain samples, such as the climbs started from.",
    isAllLocked(stage) && "Its levels are locked, so it has no candidates.",
    stage.params && !stage.tried && sampled > 0 && sampled < stage.sampled && `Drawn from the first ${grouped(sampled)} of ${count(stage.sampled, "candidate")}.`,
  ];
  return [html("div", { class: "histograms" }, required, courseFigures(data, stage), varietyFigure(app, stage, nearest), varied), html("p", { class: "lead" }, prose(notes.filter(Boolean).join(" ")))];
}

/** The sections on stages and on metrics, which show the same stage. */
export function stageSections(app) {
  const { data, choices } = app;
  const [detail, distributions] = [html("div", { class: "detail" }), html("div")];
  const choose = (stage) => {
    choices.stage = stage.name;
    rows.forEach((row, place) => row.setAttribute("aria-current", String(place === stage.place)));
    picker.querySelector("select").selectedIndex = stage.place;
    fill(detail, stageDetail(app, stage));
    fill(distributions, fillLater(html("div"), drawDistributions(app, stage)));
  };
  const rows = data.stages.map((stage) => stageRow(data, stage, choose));
  const picker = menu("Stage", data.stages.map((stage) => [stage, stage.name]), null, choose);
  choose(data.stages.find((stage) => stage.name === choices.stage) ?? data.stages.find(rejectedIn) ?? data.stages[0]);

  const heads = ["Stage", "Levels", "Requires", "Sampled", "Kept", "Passed", "Commonest rejection"];
  const head = (name, place) => html("th", { scope: "col", class: place >= 3 && place <= 5 && "number" }, name);
  const table = html("table", {}, html("thead", {}, html("tr", {}, heads.map(head))), html("tbody", {}, rows));
  const stagesLead = "What became of each stage's candidates. Choose a stage, then a filter, to see what it turned down.";
  const metricsLead = "A candidate counts only under the metrics that were measured before it was rejected.";
  return [
    section("stages", "Stages", stagesLead, null, html("div", { class: "card table" }, table), detail),
    section("metrics", "Metrics", metricsLead, picker, distributions),
  ];
}
