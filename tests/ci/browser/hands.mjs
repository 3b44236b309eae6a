// Playing on the board with a mouse or with a finger, through one interface.

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

async function middleOf(page, tag) {
  // In one go, since the answer to an earlier tap may redraw the board at any moment.
  const { x, y, width, height } = await page.evaluate((name) => document.querySelector(`#viewer [data-tag="${name}"]`).getBoundingClientRect().toJSON(), tag);
  // Near the top, where a room has its name and no action.
  return { x: x + width / 2, y: y + Math.min(height / 2, 12) };
}

function between(from, to) {
  return [1, 2, 3, 4].map((step) => ({ x: from.x + ((to.x - from.x) * step) / 4, y: from.y + ((to.y - from.y) * step) / 4 }));
}

function mouse(page) {
  const click = (button) => async (tag) => {
    const { x, y } = await middleOf(page, tag);
    await page.mouse.click(x, y, { button });
  };
  const drag = async (...tags) => {
    const [from, to] = await Promise.all(tags.map((tag) => middleOf(page, tag)));
    await page.mouse.move(from.x, from.y);
    await page.mouse.down();
    await page.mouse.move(to.x, to.y, { steps: 4 });
    await page.mouse.up();
  };
  const press = (name) => page.getByRole("button", { name, exact: true }).first().click();
  return { tap: click("left"), other: click("right"), drag, press, key: (key) => page.keyboard.press(key) };
}

async function finger(page) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const tap = async (tag) => {
    const { x, y } = await middleOf(page, tag);
    await page.touchscreen.tap(x, y);
  };
  /** A long press lasts until the board has answered it. */
  const other = async (tag) => {
    const before = await page.locator(".tally").textContent();
    await touch("touchStart", await middleOf(page, tag));
    await page.waitForFunction((old) => document.querySelector(".tally").textContent !== old, before);
    await touch("touchEnd");
  };
  const drag = async (...tags) => {
    const [from, to] = await Promise.all(tags.map((tag) => middleOf(page, tag)));
    await touch("touchStart", from);
    for (const point of between(from, to)) await touch("touchMove", point);
    // A finger that stops before it lifts sets off no fling, which would swallow the next tap.
    await page.waitForTimeout(120);
    await touch("touchEnd");
  };
  const pinch = async (tag) => {
    const { x, y } = await middleOf(page, tag);
    const fingers = (apart) => [{ x, y: y - apart, id: 0 }, { x, y: y + apart, id: 1 }];
    await touch("touchStart", ...fingers(15));
    for (const apart of [25, 35, 45]) await touch("touchMove", ...fingers(apart));
    await touch("touchEnd");
  };
  const press = (name) => page.getByRole("button", { name, exact: true }).first().tap();
  return { tap, other, drag, pinch, press, key: (key) => press(key === "Backspace" ? "Erase" : key) };
}

/** `tap`, `other` (a right click or a long press) and `drag` take tags, `press` a button's name, and `key` a value to write. */
export function handOn(page, device) {
  return device.hasTouch ? finger(page) : mouse(page);
}
