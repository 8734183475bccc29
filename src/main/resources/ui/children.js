import { h } from "./dom.js";
import { count } from "./format.js";
import { card, facts, outsideLink, progress, table } from "./parts.js";
import { badge } from "./states.js";

/**
 * The applications that a job has started.
 * @param {Child[]} started
 */
export function children(started) {
  const columns = {
    State: (/** @type {Child} */ child) => badge(child.state),
    Application: (/** @type {Child} */ child) => [child.name, h("code", { class: "under" }, child.id)],
    Type: (/** @type {Child} */ child) => child.type,
    Status: status,
    Links: (/** @type {Child} */ child) => [
      outsideLink(child.trackingUrl, "Tracking"),
      " ",
      outsideLink(child.logsUrl, "Logs"),
    ],
  };
  return (
    started.length > 0 &&
    card(
      "Children",
      table(started, (child) => child.id, columns),
    )
  );
}

/** @param {Child} child */
function status(child) {
  const groups = Object.entries(child.counters).map(([group, counters]) => [
    h("h3", {}, group),
    facts(Object.entries(counters).map(([name, value]) => [name, count(value)])),
  ]);
  return [
    h("div", {}, child.state === "RUNNING" && progress(child.progress), child.status),
    h("span", { class: "message" }, child.diagnostics),
    groups.length > 0 && h("details", { class: "counters" }, h("summary", {}, "Counters"), groups),
  ];
}
