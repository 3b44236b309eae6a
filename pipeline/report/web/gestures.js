// Telling taps, long presses, drags and pinches apart, for a mouse, a pen and fingers alike.

/** Pixels that a pointer may wander within a tap, and milliseconds before a touch stands for a right click. */
const TAP_SLACK = 8;
const LONG_PRESS = 450;

/**
 * Points are [x, y] in the window. `isOther` is true of a right click, a long press, and a click with Shift.
 * @param {object} to
 * @param {(point: number[], isOther: boolean) => void} to.tap
 * @param {(point: number[], isOther: boolean) => ?{move: Function, end: Function, cancel: Function}} to.drag Null to pan.
 * @param {(by: number[]) => void} to.pan
 * @param {(times: number, about: number[]) => void} to.zoom
 */
export function watchGestures(element, to) {
  const points = new Map();
  /** What a lone pointer is doing. */
  let press = null;
  const pointOf = (event) => [event.clientX, event.clientY];
  const distance = ([x, y], [toX, toY]) => Math.hypot(toX - x, toY - y);
  const drop = () => {
    clearTimeout(press?.timer);
    press?.drag?.cancel();
    press = null;
  };
  element.addEventListener("pointerdown", (event) => {
    const start = pointOf(event);
    if (event.isPrimary) points.clear();
    points.set(event.pointerId, start);
    element.setPointerCapture(event.pointerId);
    drop();
    if (points.size > 1) return;
    const timer = event.pointerType === "touch" && setTimeout(() => (drop(), to.tap(start, true)), LONG_PRESS);
    press = { start, timer, isOther: event.button === 2 || event.shiftKey || event.ctrlKey, isMoving: event.button === 1 };
  });
  element.addEventListener("pointermove", (event) => {
    const [before, now] = [points.get(event.pointerId), pointOf(event)];
    if (!before) return;
    points.set(event.pointerId, now);
    const [by, other] = [now.map((at, axis) => at - before[axis]), [...points.values()].find((point) => point !== now)];
    if (other) {
      to.zoom(distance(now, other) / (distance(before, other) || 1), now.map((at, axis) => (at + other[axis]) / 2));
      return to.pan(by.map((step) => step / 2));
    }
    if (press && !press.isMoving && distance(press.start, now) > TAP_SLACK) {
      clearTimeout(press.timer);
      Object.assign(press, { isMoving: true, drag: to.drag(press.start, press.isOther) });
    }
    if (press?.drag) press.drag.move(now);
    else if (press?.isMoving) to.pan(by);
  });
  element.addEventListener("pointerup", (event) => {
    const ended = press;
    points.delete(event.pointerId);
    clearTimeout(press?.timer);
    press = null;
    if (ended?.drag) ended.drag.end(pointOf(event));
    else if (ended && !ended.isMoving) to.tap(ended.start, ended.isOther);
  });
  element.addEventListener("pointercancel", (event) => (points.delete(event.pointerId), drop()));
}
