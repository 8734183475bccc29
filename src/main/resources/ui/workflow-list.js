import { h } from "./dom.js";
import { count, words } from "./format.js";
import { showList } from "./listing.js";
import { badge, icon, JOB_STATES, workflowState } from "./states.js";

/** @param {HTMLElement} main */
export function show(main) {
  showList(main.appendChild(h("div")), {
    path: "workflows",
    items: (/** @type {{ workflows: WorkflowSummary[] }} */ page) => page.workflows,
    state: (workflow) => badge(workflowState(workflow)),
    columns: { Jobs: ({ counts }) => JOB_STATES.map((state) => counts[state] > 0 && tally(state, counts[state])) },
    empty: "No workflows yet.",
  });
}

/**
 * @param {string} state
 * @param {number} jobs
 */
function tally(state, jobs) {
  return h("span", { class: "tally" }, icon(state), `${count(jobs)} ${words(state).toLowerCase()}`);
}
