// Chromium, and the gateway that BOBBIN_URL and BOBBIN_TOKEN name.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { chromium } from "playwright-core";

export const { BOBBIN_URL: url, BOBBIN_TOKEN: token, CHROMIUM = "chromium" } = process.env;

export function launch() {
  return chromium.launch({
    executablePath: execFileSync("which", [CHROMIUM], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}

/** A window whose user answers the Basic prompt as admin. */
export function signIn(browser, options = {}) {
  return browser.newContext({
    baseURL: url,
    httpCredentials: { username: "admin", password: token, origin: url },
    viewport: { width: 1280, height: 800 },
    locale: "en-GB",
    timezoneId: "UTC",
    ...options,
  });
}

/** A GET, or with a body a POST. */
export async function api(path, body) {
  const response = await fetch(`${url}/v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  assert.ok(response.ok, answer.detail);
  return answer;
}

export function shell(script, fields = {}) {
  return { command: ["bash", "-c", script], ...fields };
}

/** Submits to a collection such as "jobs", and gives the result. */
export async function finished(collection, request) {
  const { id } = await api(collection, request);
  return api(`${collection}/${id}?wait=200s`);
}

/** A workflow that starts nothing, in layers. Each job depends on up to three of the layer before. */
export function layered(count, width) {
  const prerequisites = (job) =>
    job < width ? [] : [0, 1, 2].map((next) => `j${(Math.floor(job / width) - 1) * width + ((job + next) % width)}`);
  const jobs = Array.from({ length: count }, (_, job) => ({
    name: `j${job}`,
    dependsOn: [...new Set(prerequisites(job))],
    command: ["true"],
  }));
  return api("workflows", { suspended: true, jobs });
}

/** Writes a finished day of input. */
export function writeDay(folder, date, content = "some events\n") {
  mkdirSync(`${folder}/${date}`, { recursive: true });
  writeFileSync(`${folder}/${date}/part-0`, content);
  writeFileSync(`${folder}/${date}/_SUCCESS`, "");
}
