import { h, svg } from "./dom.js";
import { count, words } from "./format.js";

const CHECK = "m3 8.5 3.4 3.4L13 4.6";
const CROSS = "m4 4 8 8m0-8-8 8";
const RING = "M8 2.2a5.8 5.8 0 1 0 .01 0Z";
const PLAY = "M5 3.2v9.6L12.6 8Z";
const STOP = "M4 4h8v8H4Z";

/**
 * Each state of a job, child, workflow, run or pass has a shape, so that none is told by colour alone.
 * @type {Record<string, [tone: string, shape: string]>}
 */
const LOOKS = {
  WAITING: ["idle", `${RING}M8 5v3.2l2 1.3`],
  READY: ["warn", RING],
  SUSPENDED: ["warn", "M5.5 3.5v9m5-9v9"],
  RUNNING: ["busy", PLAY],
  COMMITTING: ["busy", PLAY],
  CANCELLING: ["warn", STOP],
  SUCCESS: ["good", CHECK],
  SUCCEEDED: ["good", CHECK],
  COMMITTED: ["good", CHECK],
  FAILED: ["bad", CROSS],
  DEPENDENT_FAILED: ["skip", "M2 8h8M7 4.6 10.4 8 7 11.4m6.5-8v9.2"],
  CANCELLED: ["idle", `${RING}M4 12l8-8`],
  KILLED: ["idle", STOP],
  DISCARDED: ["idle", STOP],
};

export const JOB_STATES = [
  "RUNNING",
  "READY",
  "WAITING",
  "CANCELLING",
  "SUCCESS",
  "FAILED",
  "DEPENDENT_FAILED",
  "CANCELLED",
];

/** @param {string} state */
export function look(state) {
  const [tone, shape] = LOOKS[state.toUpperCase()] ?? ["idle", "M4 8h8"];
  return { tone, shape };
}

/** @param {string} state */
export function icon(state) {
  const { tone, shape } = look(state);
  return svg("svg", { class: `icon ${tone}`, viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: shape }));
}

/** @param {string} state */
export function badge(state) {
  return h("span", { class: `badge ${look(state).tone}` }, icon(state), words(state));
}

/**
 * A button that turns a filter on a state on and off.
 * @param {string} state
 * @param {Set<string>} chosen
 * @param {() => void} changed
 * @param {number} [number]
 */
export function chip(state, chosen, changed, number) {
  const onclick = () => {
    if (!chosen.delete(state)) {
      chosen.add(state);
    }
    changed();
  };
  return h(
    "button",
    {
      type: "button",
      class: `chip ${look(state).tone}`,
      "data-key": state,
      "aria-pressed": chosen.has(state),
      onclick,
    },
    icon(state),
    words(state),
    number !== undefined && h("b", {}, ` ${count(number)}`),
  );
}

/** @param {WorkflowSummary} workflow */
export function workflowState(workflow) {
  return workflow.suspended && workflow.state === "RUNNING" ? "SUSPENDED" : workflow.state;
}

/** @param {string} state */
export function canCancel(state) {
  return ["WAITING", "READY", "RUNNING"].includes(state);
}

/** @param {string} state */
export function canRepeat(state) {
  return ["FAILED", "CANCELLED"].includes(state);
}
