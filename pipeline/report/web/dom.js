// Building elements. Text only ever becomes text nodes, so nothing that a user wrote is read as markup.

/** Replaces an element's children. Lists are flattened, and null, false, undefined and "" left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false && child !== "") element.append(child);
  return element;
}

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const ICONS = {
  back: "M10 3 5 8l5 5",
  forward: "m6 3 5 5-5 5",
  start: "M4 3v10M12 3 7 8l5 5",
  end: "M12 3v10M4 3l5 5-5 5",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3v10M10.5 3v10",
  close: "m4 4 8 8M12 4l-8 8",
  lock: "M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5",
  spike: "M8 2.5 14 13H2z",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H6",
  yes: "m3 8.5 3.5 3.5L13 4.5",
  no: "m4 4 8 8M12 4l-8 8",
  unknown: "M5.5 5.5a2.5 2.5 0 1 1 3.8 2.1C8.5 8.1 8 8.6 8 9.8M8 12.9v.1",
};

export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

export function button(content, onclick, attributes = {}) {
  const unlessDisabled = (event) => event.currentTarget.getAttribute("aria-disabled") === "true" || onclick(event);
  return html("button", { type: "button", onclick: unlessDisabled, ...attributes }, content);
}

/** Unlike one with `disabled`, a button that is turned off in this way keeps the focus. */
export function setEnabled(element, isEnabled) {
  element.setAttribute("aria-disabled", String(!isEnabled));
  return element;
}

/** Redraws part of the page. If the focus was in it, that goes to the same control, to its like, or to `fallback()`. */
export function keepingFocus(part, redraw, fallback) {
  const [focused, nameOf] = [document.activeElement, (element) => element.getAttribute("aria-label") ?? element.textContent];
  const wasInside = part.contains(focused) && focused !== part;
  redraw();
  if (!wasInside || document.activeElement === focused) return;
  const like = () => [...part.querySelectorAll(focused.tagName)].find((other) => nameOf(other) === nameOf(focused));
  (focused.isConnected ? focused : like() ?? fallback?.())?.focus({ preventScroll: true });
}

/** A message that goes away by itself, or on a click. One of an error stays longer. */
export function toast(kind, content) {
  const note = html("div", { class: `toast verdict ${kind}`, popover: "manual", role: "status", onclick: () => note.remove() }, icon(kind), html("div", {}, content));
  document.querySelector(".toast")?.remove();
  document.body.append(note);
  note.showPopover();
  setTimeout(() => note.remove(), kind === "yes" ? 6000 : 15000);
}

export function iconButton(name, label, onclick, attributes = {}) {
  return button(icon(name), onclick, { class: "square", "aria-label": label, title: label, ...attributes });
}

/** A labelled menu of `[value, words]` pairs. */
export function menu(label, options, chosen, choose) {
  const select = html(
    "select",
    { "aria-label": label, onchange: () => choose(options[select.selectedIndex][0]) },
    options.map(([value, words]) => html("option", { selected: value === chosen }, words)),
  );
  return html("label", { class: "field" }, label, select);
}

export function section(id, title, lead, tools, ...body) {
  const head = html("div", {}, html("h2", {}, title), html("p", { class: "lead" }, lead));
  return html("section", { id }, html("header", {}, head, html("div", { class: "tools" }, tools)), body);
}

/** Fills an element with what a promise brings, or with why it brought nothing. */
export function fillLater(element, promise) {
  promise.then(
    (content) => fill(element, content),
    (error) => fill(element, html("p", { class: "trouble" }, error.message)),
  );
  return element;
}

export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** The least and the most of any number of values. */
export function extent(values) {
  return values.reduce(([least, most], value) => [Math.min(least, value), Math.max(most, value)], [Infinity, -Infinity]);
}

/** About `wanted` round numbers from `least` to `most`. */
export function ticks(least, most, wanted, whole) {
  const rough = (most - least) / wanted || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole ? 1 : 0, power * [1, 2, 5, 10].find((times) => times * power >= rough));
  const first = Math.ceil(least / step - 1e-9);
  return Array.from({ length: Math.floor(most / step + 1e-9) - first + 1 }, (_, place) => (first + place) * step);
}
