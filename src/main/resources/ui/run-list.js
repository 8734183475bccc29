import { h } from "./dom.js";
import { oneLine, showList } from "./listing.js";
import { badge } from "./states.js";

/** @param {HTMLElement} main */
export function show(main) {
  showList(main.appendChild(h("div")), {
    path: "incremental-runs",
    items: (/** @type {{ runs: Run[] }} */ page) => page.runs,
    state: (run) => badge(run.state),
    columns: { Status: (run) => oneLine(run.message), Passes: (run) => run.passes.length },
    empty: "No incremental runs yet.",
  });
}
