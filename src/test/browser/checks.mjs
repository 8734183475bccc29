import assert from "node:assert/strict";
import { mkdtempSync } from "node:fs";
import { after, test } from "node:test";
import axe from "axe-core";
import { launch, signIn, url } from "./harness.mjs";

export const browser = await launch();
const context = await signIn(browser);
context.setDefaultTimeout(20_000);
after(() => browser.close());

/** A test in a new tab. It also fails on a script's error, a breach of the policy, or a request to another host. */
export function inTab(name, body) {
  test(name, async () => {
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    try {
      await body(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

/** Waits for an element that holds the text. */
export function sees(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

export function seesState(page, state) {
  return sees(page, ".heading > [role=status]", state);
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).last().press("Enter");
}

/** Applies axe's rules for WCAG A and AA in the light theme, and its rule for contrast in the dark one too. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const [colorScheme, runOnly] of [
    ["light", ["wcag2a", "wcag2aa"]],
    ["dark", ["color-contrast"]],
  ]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate((options) => window.axe.run(options), { runOnly, preload: false });
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`)),
      [],
    );
  }
}

export function newFolder() {
  return mkdtempSync(`${process.env.SCRATCH}/browser-`);
}

/** A script that waits until the test makes this file. */
export function awaiting(file) {
  return `for _ in {1..1200}; do [ -e '${file}' ] && break; sleep 0.1; done`;
}
