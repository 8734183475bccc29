import { get, Problem } from "./api.js";
import { dates, planCard } from "./calendar.js";
import { h, patch } from "./dom.js";
import { bytes, elapsed, moment, words } from "./format.js";
import { BREATH, live, WAIT } from "./live.js";
import { action, callout, card, facts, heading, link, table } from "./parts.js";
import { badge, canCancel } from "./states.js";

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export function show(main, id) {
  const page = main.appendChild(h("div", { class: "stack" }));
  const path = `incremental-runs/${id}`;
  /** @type {number | undefined} */
  let since;
  live(async (signal) => {
    /** @type {Run} */
    const run = await get(path, { since, wait: since === undefined ? null : WAIT }, signal);
    const plan = await get(`${path}/plan`, {}, signal).catch(unlessUnplanned);
    since = run.revision;
    const cancel = action("Cancel run", `${path}/cancel`, { warning: "Passes that are committed will stay." });
    patch(
      page,
      heading(run, run.state, canCancel(run.state) && cancel),
      details(run),
      !["RUNNING", "SUCCESS"].includes(run.state) &&
        callout(run.state, canCancel(run.state) ? "Why it waits" : words(run.state), run.message),
      plan && planCard(plan),
      passes(run.passes),
    );
    return run.endedAt ? null : BREATH;
  });
}

/** @param {unknown} error */
function unlessUnplanned(error) {
  if (!(error instanceof Problem && error.status === 404)) {
    throw error;
  }
}

/** @param {Run} run */
function details(run) {
  return h(
    "div",
    { class: "inline" },
    facts([
      ["User", run.user],
      ["Submitted", moment(run.createdAt)],
      ["Took", elapsed(run.createdAt, run.endedAt)],
      ["Workflow", link(run.workflow)],
      ["Output", run.output],
    ]),
  );
}

/** @param {Pass[]} made */
function passes(made) {
  const rows = table(made, (pass) => pass.number, {
    Pass: (pass) => pass.number,
    State: (pass) => badge(pass.state),
    Days: dates,
    Reads: (pass) => `${bytes(pass.bytesToRead)} of ${bytes(pass.bytesFromScratch)}`,
    Job: (pass) => link(pass.job),
    Result: (pass) => h("span", { class: "message" }, pass.message || pass.output),
  });
  return made.length > 0 && card("Passes", rows);
}
