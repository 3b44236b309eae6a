// Every game, played off its hinted line, with a mouse and with touch.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { DESKTOP, PHONE, handOn } from "./hands.mjs";
import { handMade, shows, studio, visit, write } from "./harness.mjs";

const SUDOKU = "..6..2798.17.352....8..........63.172..9.4..563.57..........9....542.38.8423..5..";

/** Runs `work` on level 1 of a curve, once with each device. A level that fails its curve is opened as a draft. */
function play(name, curve, level, work) {
  test(name, async (t) => {
    const dir = name.replace(/\W+/g, "-");
    write(dir, "curve.toml", curve);
    write(dir, "level.json", JSON.stringify(level));
    const url = await studio(t, dir);
    for (const device of [DESKTOP, PHONE]) {
      await visit(url, async (page) => {
        await page.locator('[data-level="1"], #problem .tile').click();
        const made = (moves) => shows(page, ".tally", new RegExp(`^${moves} `));
        const marked = (kind) => page.locator(`.marks > .${kind} > *`).count();
        await made(0);
        await work({ page, hand: await handOn(page, device), made, marked, says: (words) => shows(page, ".said", words) });
      }, device);
    }
  });
}

play("swap: any direction, by tap or by drag", handMade("swap"), { grid: ["cbba", "acbc", "cbab", "abbc"], target: 5, budget: 3 }, async ({ page, hand, made, says }) => {
  await hand.tap("0,1");
  await hand.tap("0,0");
  await made(1);
  await hand.drag("1,0", "0,0");
  await made(2);
  assert.deepEqual(await page.locator(".moves li").allTextContents(), ["0,0R", "0,0D"]);
  await hand.drag("1,0", "0,0");
  await says("Lost: its budget of 3 moves is spent. The win was lost with move 3, 0,0D.");
  await hand.press("Go back there");
  await made(2);
  await hand.drag("3,2", "2,2");
  await says("Won in 3 moves, for 1 star");
});

const MINES = { rows: ["..*......", ".........", ".....**..", ".*......*", "..*......", "*.*......", ".........", "..*......", "..*......"], first: [5, 4] };

play("mines: a wrong flag", handMade("mines"), MINES, async ({ page, hand, made, says }) => {
  await hand.other("0,0");
  await made(1);
  await hand.press("Hint");
  await says("The flag at 0,0 is wrong");
  await hand.tap("0,0");
  await made(0);
  assert.equal(await page.locator("#viewer .picture polygon").count(), 0, "the flag is gone, and the cell is not opened");

  await hand.press("Flag");
  await hand.tap("7,2");
  await hand.tap("8,2");
  await made(2);
  await hand.press("Open");
  await hand.tap("7,3");
  await made(3);
  assert.deepEqual(await page.locator(".moves li").allTextContents(), ["7,2F", "8,2F", "6,2"]);
  await hand.press("Undo");
  await made(2);
  await hand.tap("8,2");
  await made(1);
  await hand.other("6,2");
  await made(2);
  await hand.tap("7,3");
  await says("Lost: that cell is a mine. A flag beside 7,3 is wrong.");
});

play("nonogram: painting, crossing and clearing", handMade("nonogram"), { goal: ["####", "#..#", "#...", "##.."] }, async ({ page, hand, made, marked, says }) => {
  await hand.press("Hint");
  await says("Hint: The 4 in row 0");
  await hand.tap("0,1");
  await made(1);
  assert.deepEqual([await marked("hinted"), await marked("forcing")], [3, 1], "the rest of the hint stays");
  await hand.drag("0,3", "0,0");
  await made(4);
  await hand.other("1,1");
  await made(5);
  await hand.press("Cross");
  await hand.drag("2,1", "2,3");
  await made(8);
  await hand.tap("3,0");
  await made(9);
  assert.equal(await page.locator("#viewer .label", { hasText: "×" }).count(), 5);
  await hand.press("Can I still win?");
  await says("The first mistake is 3,0x");
  await hand.tap("3,0");
  await made(8);
  await hand.drag("2,1", "2,3");
  await made(5);
  await hand.press("Undo");
  await made(8);
  await hand.press("Fill");
  await hand.drag("1,0", "3,0");
  await hand.tap("1,3");
  await hand.tap("3,1");
  await says("Won");
});

play("sudoku: a corrected cell", handMade("sudoku"), { grid: SUDOKU }, async ({ page, hand, made, marked, says }) => {
  const history = () => page.locator(".moves li").allTextContents();
  await hand.tap("r1c1");
  await hand.key("7");
  await says("7 cannot go in r1c1: row 1 has it already, in r1c7");
  assert.equal(await marked("wrong"), 1);
  await hand.key("4");
  await made(1);
  await hand.press("Hint");
  await says("The first mistake is r1c1=4");
  await hand.key("3");
  await shows(page, ".moves", "r1c1=3");
  assert.deepEqual(await history(), ["r1c1=3"]);
  await hand.key("Backspace");
  await made(0);

  await hand.press("Strike");
  await hand.key("4");
  await made(1);
  assert.deepEqual(await history(), ["r1c1-4"]);
  assert.ok(await page.locator("#viewer .pencil").first().isVisible());
  await hand.key("4");
  await made(0);
  await hand.tap("r1c3");
  await hand.key("1");
  await says("r1c3 is given");
});

const CELLS = ["a", "b", "c"].map((name) => ({ name, values: [1, 2, 3] }));
const RULES = [
  { text: "no digit repeats", kind: "different", cells: ["a", "b", "c"] },
  { text: "b is less than c", kind: "table", cells: ["b", "c"], allowed: [[1, 2], [1, 3], [2, 3]] },
];

play("constraints: a broken rule is named", handMade("constraints"), { cells: CELLS, rules: RULES, givens: { a: 1 } }, async ({ hand, says }) => {
  for (const [cell, value] of [["c", "2"], ["b", "3"]]) {
    await hand.tap(cell);
    await hand.key(value);
  }
  await says(/Lost: the rule "b is less than c" cannot be met. The first mistake is c=2/);
  await hand.key("2");
  await hand.tap("c");
  await hand.key("3");
  await says("Won in 2 moves");
});

const TAKUZU = fileURLToPath(new URL("../../../examples/takuzu/game.py", import.meta.url));

play("an engine's cells of two values", `engine = ["python3", "-B", ${JSON.stringify(TAKUZU)}]\n[[stage]]\nname = "a"\nkeep = 1\ngivens = "fewest"\nparams = { size = 4 }`, null, async ({ page, hand, made }) => {
  const cell = await page.locator("#viewer .live").first().getAttribute("data-tag");
  for (const value of ["0", "1"]) {
    await hand.tap(cell);
    await shows(page, ".moves", `${cell}=${value}`);
  }
  await hand.tap(cell);
  await made(0);
  await hand.other(cell);
  await shows(page, ".moves", `${cell}=1`);
});

const TUBES = { tubes: ["BDCA", "ADDC", "BCDC", "BAAB", "", ""], capacity: 4 };

play("sort: a failing level, under its stage's budget", handMade("sort", "budget = 2"), TUBES, async ({ page, hand, made, says }) => {
  await shows(page, "#problem .tile.failing", "impossible");
  await shows(page, "#viewer .faults", /impossible: There is no win within 2 moves/);
  await shows(page, ".tally", "0 of 2 moves");
  await hand.press("Can I still win?");
  await says("No.");
  await hand.tap("0");
  await hand.tap("1");
  await says("No move goes from 0 to 1. Try 4 or 5.");
  await hand.drag("3", "5");
  await made(1);
  await hand.tap("0");
  await hand.tap("4");
  await says("Lost: its budget of 2 moves is spent. It could not be won from the start.");
});

const PLATES = [["a", "a", "a"], ["b", "b", "b"]].map((colors) => colors.map((color) => ({ color })));

play("screw: a full buffer", handMade("screw"), { boxes: "ab", open: 1, buffer: 2, plates: PLATES }, async ({ hand, made, says }) => {
  await hand.tap("1.0");
  await made(1);
  await hand.tap("1.2");
  await says("Lost: the buffer is full. The win was lost with move 2");
});

const PILES = { board: ["..."], piles: {}, feed: ["aa", "bb", "cc", "aa", "aa", "bb"], hand: 3, clear: 4, target: 4, budget: 6 };

play("piles: a full board", handMade("piles"), PILES, async ({ hand, made, says }) => {
  await hand.tap("0,0");
  await says("0,0 cannot be played now. Try slot 0, slot 1 or slot 2.");
  for (const [place, cell] of ["0,2", "0,1", "0,0"].entries()) {
    await hand.drag(`slot ${place}`, cell);
    await made(place + 1);
  }
  await says("Lost: no cell is free for a pile");
});

play("sliding: a tile that cannot move", handMade("sliding"), { rows: [[0, 2, 3], [1, 5, 6], [4, 7, 8]] }, async ({ hand, made, says }) => {
  await hand.tap("8");
  await says(/8 cannot be played now. Try (1 or 2|2 or 1)\./);
  await hand.drag("2", "3");
  await made(1);
  for (const [place, tile] of ["2", "1", "4", "7", "8"].entries()) {
    await hand.tap(tile);
    await made(place + 2);
  }
  await says("Won in 6 moves");
});

play("sandpile: a wrong grain", handMade("sandpile"), { start: ["320", "132", "330"], target: ["331", "313", "011"] }, async ({ hand, made, says }) => {
  await hand.tap("2,2");
  await made(1);
  await hand.press("Undo");
  await made(0);
  await hand.tap("1,1");
  await hand.tap("0,2");
  await says("Won in 2 moves");
});

const QUEST = {
  goal: ["has crown"],
  characters: { ann: { room: "hall" } },
  rooms: { hall: { exits: [{ to: "vault", if: ["open"] }, "yard"] }, vault: { exits: ["hall"] }, yard: { exits: ["hall"] } },
  action: [
    { name: "Pull the lever", room: "yard", if: ["not open"], do: ["set open"] },
    { name: "Take the crown", room: "vault", do: ["gain crown"] },
  ],
};

play("quest: things are in their rooms", handMade("quest"), QUEST, async ({ page, hand, made, says }) => {
  await shows(page, ".board .picture", /Pull the lever[^]*★ crown|★ crown[^]*Pull the lever/);
  await hand.tap("room vault");
  await says("room vault cannot be played now. Try room yard.");
  for (const [place, tag] of ["room yard", "“Pull the lever” in yard", "room hall", "room vault", "“Take the crown” in vault"].entries()) {
    await hand.tap(tag);
    await made(place + 1);
  }
  await says("Won in 5 moves");
});

test("a level is played by keys alone, and a pinch zooms", async (t) => {
  write("keys", "curve.toml", handMade("sort"));
  write("keys", "level.json", JSON.stringify(TUBES));
  const url = `${await studio(t, "keys")}#level-1`;
  await visit(url, async (page) => {
    await shows(page, ".tally", /^0 of/);
    for (const key of ["ArrowRight", "ArrowRight", "Enter", "ArrowRight", "ArrowRight", "ArrowRight", "Space"]) await page.keyboard.press(key);
    await shows(page, ".moves", "1>4");
    await page.keyboard.press("Shift+Z");
    await shows(page, ".tally", /^0 of/);
  });
  await visit(url, async (page) => {
    await shows(page, ".tally", /^0 of/);
    const width = async () => (await page.locator('#viewer [data-tag="2"]').boundingBox()).width;
    const before = await width();
    await (await handOn(page, PHONE)).pinch("2");
    assert.ok((await width()) > 2 * before);
    await shows(page, ".tally", /^0 of/);
  }, PHONE);
});
