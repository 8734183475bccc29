import { Problem } from "./api.js";
import { h, patch } from "./dom.js";

/** How long the gateway may hold a request for news. */
export const WAIT = "25s";
/** The least time between two updates of something that changes without a break, in milliseconds. */
export const BREATH = 250;
const LONGEST_RETRY_PAUSE = 10_000;
const PASSING_REFUSALS = [408, 429];

const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));

let shown = new AbortController();
document.addEventListener("visibilitychange", () => {
  shown.abort();
  shown = new AbortController();
});

/**
 * Repeats a step, and rides out faults. It rests while the tab is hidden: a browser has only six connections to a host,
 * and a gateway that nobody asks can stop.
 * @param {(signal: AbortSignal) => Promise<number | null>} step gives the pause before the next, or null after the last
 * @param {AbortSignal} ended
 */
export async function live(step, ended = new AbortController().signal) {
  for (let faults = 0; !ended.aborted; ) {
    const signal = AbortSignal.any([ended, shown.signal]);
    try {
      const pause = await step(signal);
      if (faults > 0) {
        dismiss();
        faults = 0;
      }
      if (pause === null) {
        return;
      }
      await sleep(pause);
    } catch (error) {
      if (!signal.aborted) {
        if (error instanceof Problem && error.status < 500 && !PASSING_REFUSALS.includes(error.status)) {
          return report(error);
        }
        report(`What is shown may be out of date. Trying again. ${error instanceof Error ? error.message : ""}`);
        await sleep(Math.min(500 * 2 ** faults++, LONGEST_RETRY_PAUSE));
      }
    }
    while (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    }
  }
}

/** Runs one thing at a time: each new signal aborts the one before. */
export class Latest {
  #controller = new AbortController();

  next() {
    this.#controller.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }
}

/** @param {unknown} trouble */
export function report(trouble) {
  const text = trouble instanceof Error ? trouble.message : String(trouble);
  patch(notice, h("p", {}, text), h("button", { type: "button", onclick: dismiss }, "Dismiss"));
}

export function dismiss() {
  patch(notice);
}

/** @param {number} milliseconds */
function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
