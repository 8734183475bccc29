import { address } from "./api.js";
import { h, patch } from "./dom.js";
import { oneLine, showList } from "./listing.js";
import { dismiss, Latest } from "./live.js";
import { progress } from "./parts.js";
import { badge, chip, JOB_STATES } from "./states.js";

/** The API has no filter on names, so the page looks through this many jobs at a time. */
const SEARCHED = 500;
/** A job is listed only once it is submitted. */
const LISTED_STATES = JOB_STATES.filter((state) => !["WAITING", "DEPENDENT_FAILED"].includes(state));

/** @param {HTMLElement} main */
export function show(main) {
  const given = new URLSearchParams(location.search);
  const states = new Set(given.getAll("state"));
  const field = (/** @type {string} */ name, /** @type {string} */ label) =>
    h("input", { type: "search", "aria-label": label, placeholder: label, value: given.get(name) });
  const fields = {
    name: field("name", "Name or id"),
    label: field("label", "Label=value"),
    user: field("user", "User"),
    key: field("key", "Key"),
  };
  const chips = h("div", { class: "chips", role: "group", "aria-label": "States" });
  const results = h("div");
  const listing = new Latest();

  function filters() {
    const texts = Object.entries(fields).map(([name, input]) => [name, input.value.trim() || null]);
    return { ...Object.fromEntries(texts), state: [...states] };
  }

  function apply() {
    history.replaceState(null, "", new URL(address(location.pathname, filters())).search || location.pathname);
    dismiss();
    list();
  }

  function list() {
    patch(
      chips,
      LISTED_STATES.map((state) => chip(state, states, apply)),
    );
    const { name, ...query } = filters();
    const matches = (/** @type {JobSummary} */ job) =>
      `${job.name ?? ""}\n${job.id}`.toLowerCase().includes(name?.toLowerCase() ?? "");
    const isFiltered = Object.values(filters()).some((value) => value?.length > 0);
    const empty = isFiltered ? "No job matches." : ["No jobs yet. Try ", h("code", {}, "bobbin run -- echo hello")];
    showList(
      results,
      {
        path: "jobs",
        query: { ...query, limit: name && SEARCHED },
        items: (/** @type {{ jobs: JobSummary[] }} */ page) => page.jobs.filter(matches),
        state: (job) => badge(job.state),
        columns: { Status: status, Kind: (job) => job.kind },
        empty,
      },
      listing.next(),
    );
  }

  main.append(h("div", { class: "filters", role: "search", onchange: apply }, chips, Object.values(fields)), results);
  list();
}

/** @param {JobSummary} job */
function status(job) {
  if (job.state === "RUNNING") {
    return [progress(job.progress), oneLine(job.status)];
  }
  return job.state !== "SUCCESS" && oneLine(job.message);
}
