import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DICE, HOSTILE, SORT, json, press, reportOf, shows, visit, winnable, write } from "./harness.mjs";

/** Generates a folder's curve, and runs `work` on its report with the network off. */
function inReport(dir, work) {
  return visit(reportOf(dir), (page) => work(page, json(`${dir}/out/catalogue.json`)), { offline: true });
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
    const pieces = (await page.locator("#viewer .board .picture .label").allTextContents()).join("");
    assert.match(pieces, /^((.)\2{3}){4}$/, "the last frame has four sorted tubes");

    assert.equal(await page.locator(".budget-curve, .attempt").count(), 0, "it has no budget curve and no luck");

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

test("a level's pass rate is drawn against its budget", () => {
  write("dice", "curve.toml", DICE);
  return inReport("dice", async (page, { levels: [{ metrics, budget_curve, attempts }] }) => {
    const percent = (share) => `${Number((100 * share).toFixed(1))}%`;
    const fact = (name) => page.locator("aside dl div", { has: page.getByText(name, { exact: true }) }).locator("dd").textContent();
    const { budget, pass_rate, five_moves_gain } = metrics;
    assert.ok(five_moves_gain > 0);

    await page.locator('[data-level="1"]').click();
    await shows(page, "#viewer .attempt", `attempt ${attempts[0].seed}`);
    const chart = page.getByRole("img", { name: "Pass rate by budget" });
    const words = `${percent(pass_rate)} with its ${budget} moves, and ${percent(pass_rate + five_moves_gain)} with five more`;
    assert.match(await chart.getAttribute("aria-label"), new RegExp(words));
    assert.equal(await fact(`${budget_curve.from - 1} moves`), "0%");
    assert.equal(await fact(`${budget + 10} moves`), percent(budget_curve.pass_rates.at(-1)));

    // The curve spans the moves from one before its first entry to ten past the budget, and 0% to 100%.
    const place = async (selector) => (await chart.locator(selector).last().getAttribute("d")).match(/[\d.]+/g).map(Number);
    const [[left, floor, right], [, top]] = [await place(".axis"), await place(".rule")];
    for (const [dot, moves, rate] of [[".dots:not(.more)", budget, pass_rate], [".more", budget + 5, pass_rate + five_moves_gain]]) {
      const [[x, y], least] = [await place(dot), budget_curve.from - 1];
      assert.equal(Math.round(least + ((x - left) / (right - left)) * (budget + 10 - least)), moves);
      assert.ok(Math.abs((floor - y) / (floor - top) - rate) < 0.002);
    }

    assert.equal(await fact("Five moves gain"), percent(five_moves_gain));
    assert.equal(await fact("Near misses"), percent(metrics.near_misses));
    assert.equal(await fact("Attempts won"), percent(metrics.attempts_won));
    assert.equal(await fact("Two star score"), metrics.two_star_score.toLocaleString("en"));
    assert.equal(await fact("Three star score"), metrics.three_star_score.toLocaleString("en"));

    await page.setViewportSize({ width: 360, height: 640 });
    const { x, width } = await chart.boundingBox();
    assert.ok(x >= 0 && width > 250 && x + width <= 360, "it fits a phone");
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

for (const game of ["screw", "swap", "piles", "sliding", "sudoku", "nonogram", "mines", "quest", "constraints"]) {
  test(`the solutions of ${game} play back`, () => {
    winnable("init", game, "--game", game);
    return inReport(game, async (page, { levels }) => {
      await page.locator(`[data-level="${levels.length}"]:has(.picture)`).click();
      const start = await page.locator(".board .picture").innerHTML();
      await page.keyboard.press("End");
      await shows(page, ".said", `Won in ${levels.at(-1).solution.length} `);
      assert.ok((await page.locator(".marks > .named > *").count()) > 0);
      assert.notEqual(await page.locator(".board .picture").innerHTML(), start);
    });
  });
}

test("a stage's climbs are drawn, and its most alike levels can be opened", () => {
  write("climb", "curve.toml", SORT.replace("min = 10, max = 14 } }", "min = 14 } }\nclimb = true"));
  return inReport("climb", async (page, { stages, levels }) => {
    await page.locator("tbody tr").nth(1).click();
    await shows(page, ".detail", `Its climbs tried ${stages[1].tried} levels`);
    await shows(page, ".histograms .course", "requires at least 14");
    assert.equal(await page.locator(".histograms .course .thread").count(), levels.filter((level) => level.climb).length);
    await shows(page, ".variety", "at least 30% is required");
    await page.locator(".variety button").first().click();
    await shows(page, "#viewer aside", "Climbed from that seed's level");
  });
});

test("players' results are drawn over the planned curve, with who is left", () => {
  const rows = [1000, 980, 960, 700, 690, 680].map((players, place) => `${place + 1},${players},${place === 2 ? 9000 : 1500},${place === 2 ? 710 : players}`);
  write("players", "curve.toml", SORT);
  write("players", "results.csv", ["level,players,attempts,wins", ...rows].join("\n"));
  winnable("generate", "players");
  winnable("report", "players", "--players", "players/results.csv");
  return visit(pathToFileURL("players/out/report.html").href, async (page) => {
    await shows(page, "#players figcaption", "Of every 100 who start, 68 are left at level 6");
    const points = async (kind) => (await page.locator(`#players .plot .${kind}`).getAttribute("d")).split(/[ML]/).length - 1;
    assert.deepEqual([await points("real"), await points("planned"), await page.locator("#players .plot .spike").count()], [6, 6, 2]);
    await shows(page, "#players tbody tr", "too hard");
    await page.locator("#players tbody button").first().click();
    await shows(page, "#viewer", "Level 3");
  });
});
