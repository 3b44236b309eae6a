// Editing levels in the studio, and what a save does to the level that is open.

import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { SORT, handMade, json, press, shows, studio, visit, winnable, write } from "./harness.mjs";

const TUBES = { tubes: ["BDCA", "ADDC", "BCDC", "BAAB", "", ""], capacity: 4 };
const CURVE = `game = "sort"\nseed = 3\n[output]\ndir = "out"\n[defaults]\nkeep = 2\nrequire = { moves = { min = 11, max = 13 } }
[[stage]]\nname = "one" # the first\nparams = { colors = 4 }\nallow = ["trivial"]\nbot = { runs = 60 }
[[stage]]\nname = "two"\nparams = { colors = 4 }\nallow = ["trivial"]\n`;

function metric(page, name) {
  return page.locator("aside :not(.outdated) > .metrics > div", { has: page.getByText(name, { exact: true }) }).locator("dd").textContent();
}

async function pour(page, move) {
  for (const tube of move.split(">")) await page.locator(`.playable [data-tag="${tube}"]`).click();
}

test("an edit is judged, varied, and kept as a hand-made level", async (t) => {
  write("keep", "curve.toml", CURVE);
  await visit(`${await studio(t, "keep")}#level-2`, async (page) => {
    page.on("dialog", (dialog) => dialog.accept());
    await press(page, "Edit");
    await shows(page, ".judged", "solved");
    const before = json("keep/out/catalogue.json").levels;
    const { moves, pass_rate } = before[1].metrics;
    assert.equal(await metric(page, "Moves"), `${moves}`);
    assert.ok((await metric(page, "Pass rate")).startsWith(`${Number((100 * pass_rate).toFixed(1))}%`), "an unedited level has the catalogue's figures");
    await page.getByRole("img", { name: "Pass rate by budget" }).waitFor();

    const text = page.getByLabel("The level", { exact: true });
    await text.fill('{"tubes": ["AB"');
    await shows(page, ".judged", "level:1:");
    await text.fill(JSON.stringify({ tubes: ["CABC", "BABB", "ACAC", ""], capacity: 4 }));
    await shows(page, ".judged", "impossible");
    assert.ok(await page.getByRole("button", { name: "Keep as a hand-made level" }).isDisabled());

    await press(page, "Reset");
    await press(page, "Easier");
    await shows(page, ".varied", /goes from/);
    await press(page, "Undo");
    await press(page, "Harder");
    await shows(page, ".varied", /goes from/);
    const [harder, rate] = [Number(await metric(page, "Moves")), parseFloat(await metric(page, "Pass rate")) / 100];
    assert.ok(harder > moves || rate <= pass_rate - 0.099);

    // It need not meet the range that the defaults require.
    await text.fill(JSON.stringify({ tubes: ["AB", "BA", ""], capacity: 2 }));
    await shows(page, ".judged", "require.moves");
    await press(page, "Keep as a hand-made level");
    await shows(page, "#viewer header", /Level 3\s*one by hand/);
    const after = json("keep/out/catalogue.json").levels;
    assert.deepEqual([after[2].level.tubes, after[2].file], [["AB", "BA", ""], "hand-made/one/001.json"]);
    assert.deepEqual(after.toSpliced(2, 1).map(({ level }) => level), before.map(({ level }) => level));
    assert.match(readFileSync("keep/curve.toml", "utf8"), /# the first[^]*name = "one by hand"[^]*runs = 60[^]*name = "two"/);

    // A second copy would fail the curve, so it is refused, and leaves nothing behind.
    await text.fill(JSON.stringify({ tubes: ["BA", "AB", ""], capacity: 2 }));
    await press(page, "Keep as a hand-made level");
    await shows(page, ".toast", /Nothing was kept[^]*duplicate/);
    assert.ok(!existsSync("keep/hand-made/one/002.json"));

    // So is one that would make a later level the duplicate.
    const other = JSON.stringify({ tubes: ["ABC", "BCA", "CAB", "", ""], capacity: 3 });
    for (const [number, answer] of [[4, "Kept it"], [1, "Nothing was kept"]]) {
      await page.evaluate((hash) => (location.hash = hash), `#level-${number}`);
      await shows(page, "#viewer h2", `Level ${number}`);
      await shows(page, ".judged:not(.outdated)", "solved");
      await text.fill(other);
      await page.evaluate(() => document.querySelector(".toast")?.remove());
      await press(page, "Keep as a hand-made level");
      await shows(page, ".toast", answer);
      if (number === 4) await shows(page, "#viewer .stage", "two by hand");
    }
  });
  winnable("verify", "keep");
});

test("a kept level has the budget that it was shown with, and a folder that no other stage reads", async (t) => {
  const ramp = 'name = "ramp"\nkeep = 2\nparams = { colors = 5 }\nmin_slack = 0\nbudget = { pass_rate = { from = 0.9, to = 0.3 } }';
  write("ramp", "curve.toml", `\ufeff${handMade("sort").replace("level.json", "hand-made")}[[stage]]\n${ramp}\nallow = ["trivial", "dominated", "zero_slack"]\n`);
  write("ramp/hand-made", "own.json", JSON.stringify(TUBES));
  const url = await studio(t, "ramp");
  for (const [number, stage] of [[3, "ramp by hand"], [2, "ramp by hand 2"]]) {
    await visit(`${url}#level-${number}`, async (page) => {
      page.on("dialog", (dialog) => dialog.accept());
      await press(page, "Edit");
      await press(page, "Harder");
      await shows(page, ".varied", /Budget .* goes from/);
      const budget = Number(await metric(page, "Budget"));
      await press(page, "Keep as a hand-made level");
      await shows(page, "#viewer .stage", stage);
      const kept = json("ramp/generated/catalogue.json").levels.find((level) => level.stage === stage);
      assert.deepEqual([kept.metrics.budget, kept.file.split("/")[0]], [budget, "kept-by-hand"]);
    });
  }
  assert.ok(readFileSync("ramp/curve.toml", "utf8").startsWith("\ufeff"));
});

test("a nonogram is edited as its picture, and an edit outlasts its level", async (t) => {
  write("picture", "curve.toml", handMade("nonogram"));
  write("picture", "level.json", JSON.stringify({ goal: ["####", "#..#", "#...", "##.."] }));
  await visit(`${await studio(t, "picture")}#level-1`, async (page) => {
    await press(page, "Edit");
    await shows(page, ".judged", "solved");
    await page.locator('#viewer [data-tag="1,1"]').click();
    await page.keyboard.type("#");
    await page.locator(".marks > .changed > *").first().waitFor();
    assert.ok((await page.locator(".marks > .changed > *").count()) <= 5, "the cell, and at most its clues");
    await page.getByRole("button", { name: "Save to level.json", disabled: false }).waitFor();

    write("picture", "level.json", JSON.stringify({ goal: ["##", "#."] }));
    await press(page, "Show the new one");
    await press(page, "Go back to it");
    assert.match(await page.getByLabel("The level", { exact: true }).inputValue(), /"##\.#"/);
    await shows(page, "aside", "It cannot be saved to level.json");
  });
});

test("an easier puzzle of cells and rules has more givens", async (t) => {
  winnable("init", "givens", "--game", "constraints");
  await visit(`${await studio(t, "givens")}#level-1`, async (page) => {
    await press(page, "Edit");
    const before = Number(await metric(page, "Clues"));
    await press(page, "Easier");
    await shows(page, ".varied", "goes from");
    assert.ok(Number(await metric(page, "Clues")) > before);
  });
});

test("a game without mutate has easier levels too, and a cell is found in the text", async (t) => {
  winnable("init", "sudoku", "--game", "sudoku");
  await visit(`${await studio(t, "sudoku")}#level-2`, async (page) => {
    await press(page, "Edit");
    await shows(page, ".judged", "solved");
    const before = Number(await metric(page, "Open mean"));
    await press(page, "Easier");
    await shows(page, ".varied", /Open mean .* goes from/);
    assert.ok(Number(await metric(page, "Open mean")) > 1.09 * before);
    await page.locator('#viewer [data-tag="r2c3"]').click();
    await page.keyboard.type("?");
    assert.equal((await page.getByLabel("The level", { exact: true }).inputValue()).split("\n")[1][2], "?");
  });
});

test("a level that fails its curve is mended, and saved to its line", async (t) => {
  const stuck = { tubes: ["CABC", "BABB", "ACAC", ""], capacity: 4 };
  write("mend", "curve.toml", handMade("sort").replace("level.json", "pack.jsonl"));
  write("mend", "pack.jsonl", `${JSON.stringify({ ...TUBES, name: "first" })}\r\n${JSON.stringify(stuck)}\r\n`);
  await visit(await studio(t, "mend"), async (page) => {
    await page.locator("#problem .tile.failing").click();
    assert.equal(await page.locator("#problem .tile:not(.failing)").count(), 1);
    await press(page, "Edit");
    await shows(page, ".judged", "impossible");
    await page.getByLabel("The level", { exact: true }).fill(JSON.stringify({ ...stuck, tubes: [...stuck.tubes, ""] }));

    // While another level is on its line, that is not written over.
    const pack = readFileSync("mend/pack.jsonl", "utf8");
    write("mend", "pack.jsonl", `${JSON.stringify({ ...stuck, tubes: ["CABC", "BABC", "ABAC", ""] })}\n${pack.replace(',"name":"first"', "")}`);
    await shows(page, "#viewer .notice", "another level here");
    await page.getByRole("button", { name: "Save to pack.jsonl" }).waitFor({ state: "detached" });
    write("mend", "pack.jsonl", pack);
    await press(page, "Save to pack.jsonl");
    await shows(page, "#viewer h2", "Level 2");
    const [first, second, end] = readFileSync("mend/pack.jsonl", "utf8").split("\r\n");
    assert.deepEqual([JSON.parse(first).name, JSON.parse(second).tubes.length, end], ["first", 5, ""]);

    await shows(page, ".judged", "solved");
    await press(page, "Undo");
    await shows(page, ".judged", "impossible");

    // Nor is a budget that was given to the level meanwhile.
    const text = page.getByLabel("The level", { exact: true });
    await text.fill(JSON.stringify({ ...stuck, tubes: [...stuck.tubes, "", ""] }));
    await page.getByRole("button", { name: "Save to pack.jsonl", disabled: false }).waitFor();
    write("mend", "pack.jsonl", `${first}\n${JSON.stringify({ ...JSON.parse(second), budget: 33 })}\n`);
    await shows(page, "aside", "It cannot be saved to pack.jsonl");
  });
});

test("a file that lists its stacks from the top is not saved over", async (t) => {
  write("top", "curve.toml", handMade("sort", "top_first = true"));
  write("top", "level.json", JSON.stringify({ tubes: ["ABBA", "BAAB", "", ""], capacity: 4 }));
  await visit(`${await studio(t, "top")}#level-1`, async (page) => {
    await press(page, "Edit");
    await shows(page, "aside", "It cannot be saved to level.json");
  });
});

test("a shipped level is replaced, given moves, and reverted", async (t) => {
  write("shipped", "curve.toml", CURVE);
  winnable("generate", "shipped");
  winnable("lock", "shipped", "--through", "3");
  write("shipped", "results.csv", "level,players,attempts,wins\n1,1000,1200,990\n2,980,9000,600\n3,590,800,580\n");
  const levels = () => json("shipped/out/catalogue.json").levels;
  const before = levels();
  await visit(`${await studio(t, "shipped", "--players", "shipped/results.csv")}#level-2`, async (page) => {
    page.on("dialog", (dialog) => dialog.accept());
    const change = async (name, revision) => {
      await shows(page, "#status", "Up to date");
      await press(page, name);
      await shows(page, "#viewer header", `revision ${revision}`);
    };
    await shows(page, "aside", /Players\s*Reached it\s*980/);
    await shows(page, "#players", "Who is left");
    await page.getByLabel("Budget, in moves").fill("40");
    await change("Set the budget", 1);
    await shows(page, ".tally", "0 of 40 moves");
    await change("Replace", 2);
    assert.notDeepEqual(levels()[1].level, before[1].level);
    await change("Revert", 3);
    assert.deepEqual(levels()[1].level, before[1].level);

    await press(page, "Edit");
    await shows(page, ".judged", "solved");
    await page.getByLabel("The level", { exact: true }).fill(JSON.stringify(TUBES));
    await change("Replace level 2", 4);
    assert.deepEqual([levels()[1].level.tubes, levels()[1].file], [TUBES.tubes, "hand-made/level-2-1.json"]);
    assert.deepEqual(levels().toSpliced(1, 1), before.toSpliced(1, 1));
  });
  winnable("verify", "shipped");
});

test("a save keeps the game, and shows its error over the board", async (t) => {
  write("save", "curve.toml", SORT);
  await visit(`${await studio(t, "save")}#level-1`, async (page) => {
    await shows(page, ".tally", /^0 of/);
    await pour(page, json("save/out/catalogue.json").levels[0].solution[0]);
    await shows(page, ".tally", /^1 of/);

    write("save", "curve.toml", SORT.replace("keep = 3", "kep = 3"));
    await shows(page, "#viewer .notice", "The curve did not generate");
    await press(page, "Can I still win?");
    await shows(page, ".said", "Yes.");

    write("save", "curve.toml", `${SORT}# A comment.`);
    await page.locator("#viewer .notice").waitFor({ state: "detached" });
    await press(page, "Hint");
    await shows(page, ".said", "Hint:");
    await shows(page, ".tally", /^1 of/);

    write("save", "curve.toml", SORT.replace("seed = 7", "seed = 8"));
    await shows(page, "#viewer .notice", "The last save has put another level here");
    await shows(page, ".tally", /^1 of/);
    await press(page, "Show the new one");
    await shows(page, ".tally", /^0 of/);

    rmSync("save/out", { recursive: true });
    while (!existsSync("save/out/catalogue.json")) await page.waitForTimeout(100);
  });
});

test("the open level follows its budget and its file", async (t) => {
  write("broken", "curve.toml", handMade("sort"));
  write("broken", "level.json", JSON.stringify(TUBES));
  await visit(`${await studio(t, "broken")}#level-1`, async (page) => {
    await shows(page, ".tally", /^0 of/);
    await pour(page, "0>4");
    write("broken", "curve.toml", handMade("sort", "budget = 10"));
    await shows(page, ".tally", "1 of 10 moves");
    await pour(page, "2>5");
    await shows(page, ".tally", "2 of 10 moves");
    write("broken", "curve.toml", handMade("sort", "budget = 1"));
    await shows(page, ".said", "no longer allow 1 move of yours");
    write("broken", "curve.toml", handMade("sort"));
    await shows(page, ".tally", "2 of 14 moves");
    await press(page, "Restart");
    await shows(page, ".tally", "0 of 14 moves");
    write("broken", "level.json", JSON.stringify({ tubes: ["CABC", "BABB", "ACAC", ""], capacity: 4 }));
    await shows(page, "#viewer .faults", "impossible");
    await page.locator('#viewer [data-tag="5"]').waitFor({ state: "detached" });
  });
});

test("a save stops an engine that is in an endless loop", async (t) => {
  winnable("init", "loop", "--language", "javascript");
  const [game, curve] = ["engine.mjs", "curve.toml"].map((name) => readFileSync(`loop/${name}`, "utf8"));
  const small = 'keep = 1\nchoice = 1\nbot = { runs = 5 }\nallow = ["trivial", "dominated", "zero_slack"]';
  // No wait in this test is as long as that timeout.
  write("loop", "curve.toml", `${curve.match(/^engine = .*$/m)[0]}\nengine_timeout = 3600\n[[stage]]\nname = "a"\n${small}\n`);
  write("loop", "engine.mjs", `import { writeFileSync as note } from "node:fs";\nnote("looping", "");\nfor (;;);\n${game}`);
  await visit(await studio(t, "loop"), async (page) => {
    while (!existsSync("loop/looping")) await page.waitForTimeout(100);
    write("loop", "engine.mjs", game);
    await shows(page, "#status", "Up to date");
  });
});

test("a climb's progress is shown while it runs", async (t) => {
  write("climb", "curve.toml", 'game = "sort"\n[[stage]]\nname = "steep"\nparams = { colors = 6 }\nclimb = { effort = 1000000 }\nrequire = { moves = { min = 90 } }\n');
  await visit(await studio(t, "climb"), (page) => shows(page, "#progress", /A climb in steep is at moves \d+/));
});
