// Following a solution, getting about the page, and its accessibility.

import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { PHONE } from "./hands.mjs";
import { DICE, SORT, handMade, json, press, reportOf, shows, studio, visit, winnable, write } from "./harness.mjs";

const HARD_SUDOKU = 'game = "sudoku"\n[[stage]]\nname = "hard"\nkeep = 1\nchoice = 1\nparams = { grade = "hard" }\n';
const SWAP = 'game = "swap"\n[[stage]]\nname = "a"\nkeep = 12\nbot = { runs = 20 }\nrequire = { pass_rate = { min = 0.7, max = 0.85 } }\n';

function marked(page, kind) {
  return page.locator(`.marks > .${kind} > *`).count();
}

async function seek(page, step) {
  await page.getByLabel("Step", { exact: true }).fill(`${step}`);
}

write("sudoku", "curve.toml", HARD_SUDOKU);
write("sort", "curve.toml", SORT);
write("swap", "curve.toml", SWAP);
const [sudoku, sort, swap] = ["sudoku", "sort", "swap"].map(reportOf);

test("a deduction marks what forces it, and pencil marks are steady", () =>
  visit(`${sudoku}#level-1`, async (page) => {
    const [{ solution }] = json("sudoku/out/catalogue.json").levels;
    const pencilled = () => page.locator(".picture .pencil:visible").count();
    await seek(page, 1);
    const [, row, column] = solution[0].match(/^r(\d)c(\d)=/);
    assert.deepEqual(await page.locator(".rulers .current").allTextContents(), [row, column]);
    assert.ok((await marked(page, "forcing")) > 1, "the unit, and the digits that rule out its other cells");

    const strike = solution.findIndex((step) => /^r\dc\d-/.test(step));
    await seek(page, strike);
    const [before, struck] = [await pencilled(), solution[strike].split(":")[0].split(" ")];
    await seek(page, strike + 1);
    assert.equal(await pencilled(), before - struck.length);
    assert.deepEqual(await page.locator(".struck").allTextContents(), struck.map((move) => move.at(-1)));
    await press(page, "Before the step");
    assert.equal(await pencilled(), before);
    assert.equal(await page.locator(".palette").count(), 0, "a report has no controls for play");
    await press(page, "To the end");
    await shows(page, ".said", `Won in ${solution.length} steps`);
  }));

test("an engine's picture is marked with no code for it", () => {
  write("dice", "curve.toml", DICE);
  return visit(`${reportOf("dice")}#level-1`, async (page) => {
    await seek(page, 1);
    assert.equal(await marked(page, "named"), 1);
    assert.ok((await marked(page, "changed")) > 0);
  });
});

test("a move marks its cells and what it took away, and zooming keeps it in view", () =>
  visit(`${swap}#level-1`, async (page) => {
    await page.locator(".board .picture").waitFor();
    await page.keyboard.press("End");
    assert.deepEqual([await marked(page, "named"), await marked(page, "arrow")], [2, 1]);
    const gone = await page.locator(".marks > :is(.removed, .refilled) .label").allTextContents();
    const counted = (await page.locator(".piece").allTextContents()).flatMap((text) => Array(parseInt(text)).fill(text.at(-1)));
    assert.ok(gone.length >= 3);
    assert.deepEqual(gone.sort(), counted.sort(), "a tile that only fell is not marked as taken");

    const [named, canvas] = [page.locator(".marks > .named"), await page.locator(".board .canvas").boundingBox()];
    const small = await named.boundingBox();
    await press(page, "Zoom in");
    const { x, y, width, height } = await named.boundingBox();
    assert.ok(width > 1.5 * small.width && x > canvas.x && y > canvas.y && y + height < canvas.y + canvas.height);
  }));

test("a rejected example shows the corner bot's win, and a cause's figures are the page's", () =>
  visit(swap, async (page) => {
    await page.locator(".step", { hasText: "require.pass_rate" }).click();
    await shows(page, ".examples .tile", /is [\d.]+%, and must be (from )?70% to 85%/);
    await page.locator(".step", { hasText: "dominated" }).click();
    await page.locator(".examples .tile", { hasText: "one corner" }).first().click();
    await shows(page, "aside", "The corner bot's win");
    const [corner, cells] = [await marked(page, "area"), await page.locator("#viewer [data-tag]").count()];
    assert.ok(corner > 0 && corner < cells);
    await page.keyboard.press("End");
    await shows(page, ".said", "Won in");
  }));

test("Back, links, Next and the focus", () =>
  visit(sort, async (page) => {
    const [title, focused] = [() => page.locator("#viewer h2").textContent(), () => page.evaluate(() => document.activeElement.dataset.level)];
    await page.getByLabel("Order", { exact: true }).selectOption({ label: "Moves, highest first" });
    const order = await page.locator("[data-level]").evaluateAll((tiles) => tiles.map((tile) => tile.dataset.level));
    await page.locator("[data-level]").first().click();
    await shows(page, "aside", /Winning lines\s*100 or more|Winning lines\s*\d\d?\D/);
    const scrolled = await page.evaluate(() => scrollY);
    await page.keyboard.press("End");
    await press(page, "Next level");
    await shows(page, "#viewer h2", `Level ${order[1]}`);
    assert.equal(await page.evaluate(() => scrollY), scrolled);
    await page.goBack();
    await page.locator("#viewer").waitFor({ state: "hidden" });
    await page.waitForFunction(() => document.activeElement.dataset.level);
    assert.deepEqual([page.url(), await focused()], [sort, order[1]]);
    await page.goForward();
    await page.locator("#viewer").waitFor();
    assert.equal(await title(), `Level ${order[1]}`);

    await page.goto("about:blank");
    await page.goto(`${sort}#level-6`);
    await page.locator("#viewer").waitFor();
    await page.keyboard.press("Escape");
    await page.waitForFunction(() => document.activeElement.dataset.level === "6");
    const { y, height } = await page.locator('[data-level="6"]').boundingBox();
    assert.ok(y >= 0 && y + height <= page.viewportSize().height + 1);
    await page.goto(`${sort}#level-999`);
    await shows(page, ".toast", "There is no level 999: the catalogue has 6 levels");
  }));

test("a tap outside the viewer only closes it", () =>
  visit(`${sort}#level-1`, async (page) => {
    await page.locator("#viewer").waitFor();
    await page.evaluate(() => document.querySelector('[data-level="2"]').setAttribute("style", "position: fixed; top: 0; left: 0; z-index: 9"));
    await page.touchscreen.tap(4, 100);
    await page.waitForFunction(() => document.activeElement.dataset.level === "1");
    assert.ok(await page.locator("#viewer").isHidden());
  }, { hasTouch: true }));

test("the chart opens the marker that was aimed at, and averages a sawtooth away", () => {
  const stage = (name, taps, keep) => `[[stage]]\nname = "${name}"\nkeep = ${keep}\nparams = { rows = 6, cols = 6, taps = ${taps} }\n`;
  write("chart", "curve.toml", `game = "sandpile"\n${stage("low", 2, 540)}${stage("high", 6, 60)}[[sawtooth]]\npattern = [${'"low", '.repeat(9)}"high"]\n`);
  return visit(reportOf("chart"), async (page) => {
    await page.getByLabel("Metric", { exact: true }).selectOption({ label: "Moves" });
    const points = async (kind) => (await page.locator(`.plot .${kind}`).getAttribute("d")).split(/[ML]/).slice(1).map((pair) => pair.split(",").map(parseFloat));
    const [dots, trend, plot] = [await points("dots"), (await points("trend")).slice(10, -10).map(([, y]) => y), await page.locator(".plot > svg").boundingBox()];
    assert.ok(Math.max(...trend) - Math.min(...trend) < 3, "every ten levels have the same average");
    await page.mouse.click(plot.x + dots[349][0] + 4, plot.y + dots[349][1]);
    await shows(page, "#viewer h2", "Level 350");
    await page.keyboard.press("Escape");

    await page.mouse.move(plot.x + dots[499][0], plot.y + 150);
    await page.mouse.down();
    await page.mouse.move(plot.x + plot.width + 25, plot.y + 150, { steps: 5 });
    await page.mouse.up();
    await page.getByRole("button", { name: "Show all levels" }).waitFor();
    assert.ok(Math.abs((await points("dots")).length - 101) <= 1);
  });
});

test("kept levels lie inside their range, and a locked stage says so", async () => {
  await visit(swap, async (page) => {
    const figure = page.locator(".histograms figure", { hasText: "requires 70% to 85%" });
    const band = await figure.locator(".band").boundingBox();
    const bars = await figure.locator("rect").evaluateAll((all) => all.map((bar) => [bar.getAttribute("class"), bar.textContent, bar.getBoundingClientRect().right]));
    assert.ok(bars.some(([kind, title]) => kind === "kept" && title.startsWith("80% to 85%")));
    assert.ok(bars.every(([kind, , right]) => kind !== "kept" || right <= band.x + band.width));
  });
  write("locked", "curve.toml", SORT);
  winnable("generate", "locked");
  winnable("lock", "locked", "--through", "6");
  await visit(reportOf("locked"), (page) => shows(page, ".detail", "Its levels are locked"));
});

test("axe finds no fault of accessibility, in either theme or size", async (t) => {
  const check = async (page, where) => {
    await page.evaluate(axe.source);
    const { violations, passes } = await page.evaluate(() => window.axe.run());
    assert.deepEqual(violations.map(({ id, nodes }) => `${where}: ${id}: ${nodes.map((node) => node.html.slice(0, 150)).slice(0, 3).join(" | ")}`), []);
    assert.ok(passes.length > 10);
  };
  write("failing", "curve.toml", handMade("sort", "budget = 1"));
  write("failing", "level.json", JSON.stringify({ tubes: ["AB", "BA", ""], capacity: 2 }));
  const [playing, failing] = [await studio(t, "sudoku", "--out", "sudoku/live"), await studio(t, "failing")];
  for (const options of [{ colorScheme: "light" }, { ...PHONE, colorScheme: "dark" }]) {
    await visit(swap, async (page) => {
      await page.locator(".histograms figure").first().waitFor();
      await check(page, "the report");
      await page.locator('[data-level="1"]').click();
      await seek(page, 1);
      await check(page, "playback");
    }, options);
    await visit(`${playing}#level-1`, async (page) => {
      await press(page, "Hint");
      await shows(page, ".said", "Hint:");
      await check(page, "play");
      await press(page, "Edit");
      await shows(page, ".judged", "solved");
      await check(page, "the editor");
    }, options);
    await visit(failing, async (page) => {
      await page.locator("#problem .tile").waitFor();
      await check(page, "an error");
    }, options);
  }
});
