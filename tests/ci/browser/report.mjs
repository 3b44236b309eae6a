import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { HOSTILE, SORT, json, press, shows, visit, winnable, write } from "./harness.mjs";

/** Generates a folder's curve, and runs `work` on its report with the network off. */
function inReport(dir, work) {
  winnable("generate", dir, "--out", `${dir}/out`);
  winnable("report", dir, "--out", `${dir}/out`);
  const url = pathToFileURL(`${dir}/out/report.html`).href;
  return visit(url, (page) => work(page, json(`${dir}/out/catalogue.json`)), { offline: true });
}

test("it shows the curve, the funnels, the metrics and the levels", () => {
  write("sort", "curve.toml", SORT);
  return inReport("sort", async (page, { stages, levels }) => {
    await page.locator('[data-level="6"] .picture').waitFor();
    const marks = async (kind) => (await page.locator(`.plot .${kind}`).getAttribute("d")).split("M").length - 1;
    assert.deepEqual([await marks("dots"), await marks("whisker"), await marks("band")], [6, 6, 1]);

    await page.locator("tbody tr").nth(1).click();
    await shows(page, ".histograms figure", "requires 10 to 14");
    await page.locator(".step", { hasText: "impossible" }).click();
    assert.equal(await page.locator('.step[aria-pressed="true"] b').textContent(), `−${stages[1].rejected.impossible}`);
    await shows(page, ".examples .tile:has(.picture)", "There is no win");

    await page.locator('[data-level="4"]').click();
    await press(page, "Step forward");
    assert.equal(await page.locator(".said").textContent(), `1 of ${levels[3].solution.length}${levels[3].solution[0]}`);
    await press(page, "Play the solution");
    await shows(page, ".said", `${levels[3].solution.length} of ${levels[3].solution.length}`);
    const pieces = (await page.locator("#viewer .label").allTextContents()).join("");
    assert.match(pieces, /^((.)\2{3}){4}$/, "the last frame has four sorted tubes");

    assert.equal(await page.locator("#viewer .stage").textContent(), HOSTILE);
    assert.equal(await page.locator("tbody th").nth(1).textContent(), HOSTILE);
    assert.equal(await page.locator("img").count(), 0);

    await press(page, "Close");
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await press(page, "Switch between light and dark");
    assert.notEqual(await background(), light);
  });
});

test("a spike is marked and explained", () => {
  const stage = (name, colors) => `[[stage]]\nname = "${name}"\nparams = { colors = ${colors} }\n`;
  const defaults = 'keep = 1\nbot = { runs = 10 }\nallow = ["trivial", "dominated", "zero_slack"]';
  write("spike", "curve.toml", `game = "sort"\n[defaults]\n${defaults}\n${stage("a", 2)}${stage("b", 8)}${stage("c", 2)}`);
  return inReport("spike", async (page) => {
    await shows(page, ".spikes li", "Level 2");
    await shows(page, '[data-level="2"]', "spike");
    assert.equal(await page.locator(".tile .badge").count(), 1);
  });
});

test("5,000 levels make a small file, of which one page is drawn", () => {
  write("big", "curve.toml", 'game = "sandpile"\n[[stage]]\nname = "all"\nkeep = 5000\nallow = ["duplicate"]\n');
  return inReport("big", async (page) => {
    assert.ok(statSync("big/out/report.html").size < 5000 * 600);
    await shows(page, ".pager", "1–24 of 5,000");
    assert.ok((await page.locator(".plot *").count()) < 100);
    await page.getByLabel("Go to").fill("5000");
    await page.keyboard.press("Enter");
    await shows(page, "#viewer:has(.picture) h2", "Level 5,000");
  });
});

for (const game of ["screw", "swap", "sliding", "sudoku", "nonogram", "mines", "quest"]) {
  test(`the solutions of ${game} play back`, () => {
    winnable("init", game, "--game", game);
    return inReport(game, async (page, { levels }) => {
      await page.locator(`[data-level="${levels.length}"]:has(.picture)`).click();
      const start = await page.locator("#viewer .picture").innerHTML();
      await page.keyboard.press("End");
      await shows(page, ".said", levels.at(-1).solution.at(-1));
      assert.notEqual(await page.locator("#viewer .picture").innerHTML(), start);
    });
  });
}
