// A short run in Firefox. Playwright drives only its own build of Firefox, so this uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { handMade, reportOf, studio, write } from "./project.mjs";

test("the report plays back, and the studio plays and edits", async (t) => {
  write("game", "curve.toml", handMade("nonogram"));
  write("game", "level.json", JSON.stringify({ goal: ["####", "#..#", "#...", "##.."] }));
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: "/usr/bin/firefox-esr", timeout: 120_000 });
  t.after(() => browser.close());
  const [page, errors] = [await browser.newPage(), []];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport({ width: 1280, height: 800 });
  const shows = (selector, words) => page.waitForFunction((at, text) => document.querySelector(at)?.textContent.includes(text), { polling: "mutation" }, selector, words);
  const middleOf = (tag) => page.$eval(`#viewer [data-tag="${tag}"]`, (shape) => {
    const { x, y, width, height } = shape.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  });

  await page.goto(reportOf("game"));
  await (await page.waitForSelector('[data-level="1"]:has(.picture)')).click();
  await shows(".said", "Start");
  await page.keyboard.press("End");
  await shows(".said", "Won in");
  assert.ok((await page.$$(".marks > .named > *")).length > 0);

  await page.goto(`${await studio(t, "game")}#level-1`);
  await shows(".tally", "0 moves");
  await page.mouse.click(...(await middleOf("1,1")), { button: "right" });
  await shows(".moves", "1,1x");
  await page.mouse.move(...(await middleOf("0,0")));
  await page.mouse.down();
  await page.mouse.move(...(await middleOf("0,3")), { steps: 4 });
  await page.mouse.up();
  await shows(".tally", "5 moves");
  await page.click("header .tabs button:last-child");
  await shows(".judged", "solved");
  assert.deepEqual(errors, []);
});
