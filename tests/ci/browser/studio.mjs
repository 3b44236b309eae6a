import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, request } from "node:http";
import { test } from "node:test";
import { DICE, HOSTILE, SORT, json, press, shows, studio, visit, winnable, write } from "./harness.mjs";

const ENGINE = `engine = ["node", "engine.mjs"]
[output]
dir = "out"
[[stage]]
name = "only"
keep = 1
choice = 1
bot = { runs = 5 }
params = { size = 5, rocks = 4, gems = 2 }
allow = ["trivial", "dominated", "zero_slack"]
budget = "none"
require = { shortest = { min = 5 } }
`;

const QUEST = `goal = ["has crown"]
[characters]
ann = { room = "hall", items = ["key"] }
[rooms]
hall = { exits = [{ to = "vault", if = ["open"] }] }
vault = { exits = ["hall"] }
[[action]]
name = "Unlock"
if = ["has key"]
do = ["lose key", "set open"]
[[action]]
name = "Swallow the key"
if = ["has key"]
do = ["lose key"]
[[action]]
name = "Take the crown"
room = "vault"
do = ["gain crown"]
`;

test("it follows the curve, and shows its errors in place", async (t) => {
  write("edit", "curve.toml", SORT);
  await visit(await studio(t, "edit"), async (page) => {
    await page.locator('[data-level="6"] .picture').waitFor();
    assert.equal(await page.locator('[data-level="6"] .stage').textContent(), HOSTILE);

    write("edit", "curve.toml", SORT.replace("keep = 3", "keep = 4"));
    await page.locator('[data-level="8"] .picture').waitFor();
    assert.equal(json("edit/out/catalogue.json").levels.length, 8);

    write("edit", "curve.toml", SORT.replace("keep = 3", "kep = 4"));
    await shows(page, "[role=alert]", /curve\.toml:8:1[^]*kep = 4/);
    assert.equal(await page.locator("[data-level]").count(), 8);

    write("edit", "curve.toml", SORT.replace('"easy"', '"gentle"'));
    await shows(page, '[data-level="1"]', "gentle");
    await page.locator("#problem [role=alert]").waitFor({ state: "detached" });
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a level is won by clicking, and others are vetoed and locked", async (t) => {
  write("play", "curve.toml", SORT);
  await visit(await studio(t, "play"), async (page) => {
    await page.locator('[data-level="1"]').click();
    const { levels } = json("play/out/catalogue.json");
    const { solution, metrics } = levels[0];
    const pour = async (move, made) => {
      for (const tube of move.split(">")) await page.locator(`.playable [data-tag="${tube}"]`).click();
      await shows(page, ".tally", `${made} of ${metrics.budget} moves`);
    };
    // The two spare tubes are alike, so this is as good as the solution's move, but takes a search.
    await pour(solution[0].replace(/>(.)/, (_, tube) => `>${7 - tube}`), 1);
    await press(page, "Can I still win?");
    await shows(page, ".said", `Yes. There is a win in ${solution.length - 1} more steps`);
    await press(page, "Undo");
    await press(page, "Hint");
    await page.locator(".hinted > *").nth(1).waitFor();
    for (const [made, move] of solution.entries()) await pour(move, made + 1);
    await shows(page, ".said", `Won in ${solution.length} moves`);

    page.on("dialog", (dialog) => dialog.accept());
    await press(page, "Veto");
    await shows(page, ".toast", "Replaced level 1");
    await shows(page, ".tally", /^0 of/);
    const after = json("play/out/catalogue.json").levels;
    assert.notDeepEqual(after[0].level, levels[0].level);
    assert.deepEqual(after.slice(1), levels.slice(1));

    await press(page, "Next level");
    await shows(page, "#viewer h2", "Level 2");
    await shows(page, "#status", "Up to date");
    await press(page, "Lock through here");
    await shows(page, "#viewer .badge", "locked");
    assert.equal(json("play/curve.lock.json").levels.length, 2);
  });
  winnable("verify", "play");
});

test("a quest that fails its curve shows its verdict, softlocks and graph", async (t) => {
  write("quest", "curve.toml", 'game = "quest"\n[[stage]]\nname = "story"\nfiles = "story.toml"\n');
  write("quest", "story.toml", QUEST);
  await visit(await studio(t, "quest"), async (page) => {
    await page.locator("#problem .tile").click();
    await shows(page, ".proof .verdict", "softlocks");
    await page.locator(".proof li", { hasText: "Swallow the key" }).getByRole("button").click();
    await shows(page, ".tally", "1 move");
    await press(page, "Can I still win?");
    await shows(page, ".said", "No. There is no win");
    await press(page, "Graph");
    await page.waitForFunction(() => document.querySelector(".puzzle-graph img").naturalWidth > 0);

    write("quest", "story.toml", QUEST.replace('do = ["lose key"]', 'do = ["set open"]'));
    await press(page, "Show the new one");
    await press(page, "Play");
    await shows(page, ".proof .verdict", "solved");
  });
});

test("an engine with no picture is played by buttons, and a spent limit is not a no", async (t) => {
  winnable("init", "engine", "--language", "javascript");
  write("engine", "curve.toml", ENGINE);
  await visit(await studio(t, "engine", "--max-states", "1"), async (page) => {
    await page.locator("[data-level]:has(.drawing)").last().click();
    const { solution } = json("engine/out/catalogue.json").levels.at(-1);
    await page.locator("[data-move]").first().waitFor();
    const moves = await page.locator("[data-move]").allTextContents();
    await press(page, moves.find((move) => move !== solution[0]));
    await press(page, "Can I still win?");
    await shows(page, ".said", "Not known");
    await press(page, "Restart");
    for (const [made, move] of solution.entries()) {
      await shows(page, ".tally", new RegExp(`^${made} `));
      await page.locator(`[data-move="${move}"]`).click();
    }
    await shows(page, ".said", "Won");
  });
});

test("a game with luck is played on its proved attempt", async (t) => {
  write("luck", "curve.toml", DICE);
  await visit(await studio(t, "luck"), async (page) => {
    const sent = [];
    page.on("request", (request) => sent.push(request.postDataJSON()));
    await page.locator('[data-level="1"]').click();
    const [{ attempts: [{ seed, solution }], metrics: { budget } }] = json("luck/out/catalogue.json").levels;
    await shows(page, "#viewer .attempt", `attempt ${seed}`);
    await shows(page, ".budget-curve", `budget ${budget}`);
    for (const [made, move] of solution.entries()) {
      await shows(page, ".tally", `${made} of ${budget} moves`);
      await page.locator(`.playable [data-tag="${move}"]`).click();
    }
    await shows(page, ".said", `Won in ${solution.length} moves`);
    const played = await page.locator(".board .picture").textContent();

    // Off the known solution, the question goes to the studio.
    await press(page, "Restart");
    await shows(page, ".tally", /^0 of/);
    await page.locator(`.playable [data-tag]:not([data-tag="${solution[0]}"])`).click();
    await press(page, "Can I still win?");
    await shows(page, ".said", "Yes.");
    const positions = sent.filter((body) => body?.position);
    assert.deepEqual(new Set(positions.map((body) => `${body.do} ${body.position.attempt}`)), new Set([`look ${seed}`, `solve ${seed}`]));

    await press(page, "Solution");
    await page.keyboard.press("End");
    assert.equal(await page.locator(".board .picture").textContent(), played, "play and playback had the same luck");
  });
});

test("other origins and hosts are refused", async (t) => {
  write("guard", "curve.toml", SORT);
  const url = await studio(t, "guard");
  const send = async (headers, body = { do: "status" }) => {
    const sent = request(`${url}api`, { method: "POST", headers: { "Content-Type": "application/json", ...headers } });
    const [response] = await once(sent.end(JSON.stringify(body)), "response");
    return { status: response.statusCode, text: (await response.toArray()).join("") };
  };
  await visit(url, (page) => shows(page, "#status", "Up to date"));
  const lock = { do: "lock", number: 1, version: JSON.parse((await send({})).text).shown };

  const elsewhere = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("elsewhere"));
  await once(elsewhere.listen(0, "127.0.0.1"), "listening");
  t.after(() => elsewhere.close());
  const origin = `http://127.0.0.1:${elsewhere.address().port}`;
  const fromElsewhere = visit(origin, (page) => {
    const post = ([to, body]) => fetch(to, { method: "POST", mode: "no-cors", body }).catch(() => {});
    return page.evaluate(post, [`${url}api`, JSON.stringify(lock)]);
  });
  await assert.rejects(fromElsewhere, /Failed to load resource/);

  for (const headers of [{ Origin: origin }, { Origin: "null" }, { Host: "other.test" }, { "Sec-Fetch-Site": "cross-site" }]) {
    assert.equal((await send(headers, lock)).status, 403, JSON.stringify(headers));
  }
  assert.equal((await send({ "Content-Type": "text/plain" }, lock)).status, 415);
  assert.equal((await send({}, { do: "nothing" })).status, 400);
  assert.match((await send({}, { ...lock, version: lock.version - 1 })).text, /have changed/);
  assert.ok(!existsSync("guard/curve.lock.json"));
  assert.match((await send({ Origin: url.slice(0, -1) }, lock)).text, /Locked levels 1 to 1/);
});
