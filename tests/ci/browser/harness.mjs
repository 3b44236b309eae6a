// Driving a page in Chromium.

import assert from "node:assert/strict";
import { after } from "node:test";
import { chromium } from "playwright-core";

export * from "./project.mjs";

const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
after(() => browser.close());

/** Runs `work` on a new page, and fails if its console has had an error. */
export async function visit(url, work, options = {}) {
  const [context, errors] = [await browser.newContext(options), []];
  const page = await context.newPage();
  page.setDefaultTimeout(Number(process.env.BROWSER_WAIT_MS ?? 90_000));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  try {
    await page.goto(url);
    await work(page);
  } catch (error) {
    error.message += errors.map((line) => `\nconsole: ${line}`).join("");
    throw error;
  } finally {
    await context.close();
  }
  assert.deepEqual(errors, []);
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** Waits until an element holds these words. */
export function shows(page, selector, words) {
  return page.locator(selector, { hasText: words }).first().waitFor();
}
