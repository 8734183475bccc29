import { get } from "./api.js";
import { h, patch } from "./dom.js";
import { count, elapsed, gist, moment, words } from "./format.js";
import { Graph } from "./graph-model.js";
import { GraphView } from "./graph-view.js";
import { BREATH, Latest, live, WAIT } from "./live.js";
import { action, button, callout, facts, heading, link } from "./parts.js";
import { badge, canCancel, canRepeat, chip, icon, JOB_STATES, workflowState } from "./states.js";

const MOST_LISTED = 200;
const MOST_NEIGHBOURS = 12;
const DETAIL_PAUSE = 2000;

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export function show(main, id) {
  const page = new WorkflowPage(id);
  /** @type {number | undefined} */
  let since;
  live(async (signal) => {
    /** @type {Workflow} */
    const workflow = await get(`workflows/${id}`, { since, wait: since === undefined ? null : WAIT }, signal);
    since = workflow.revision;
    if (!page.element.isConnected) {
      main.append(page.element);
    }
    page.update(workflow);
    return workflow.endedAt ? null : 2 * BREATH;
  });
}

class WorkflowPage {
  #graph = new Graph();
  #view = new GraphView(this.#graph, (name) => this.#select(name));
  #top = h("div", { class: "stack" });
  #chips = h("div", { class: "chips", role: "group", "aria-label": "States" });
  #input = h("input", { type: "search", "aria-label": "Find a job", placeholder: "Find a job" });
  #list = h("ul", { "aria-label": "Jobs" });
  #detail = h("section", { class: "step", "aria-label": "Selected job" });
  #reading = new Latest();
  /** @type {Set<string>} */
  #states = new Set();
  /** @type {Record<string, number>} */
  #counts = {};
  #selected = new URLSearchParams(location.search).get("job") ?? "";
  /** @type {Step | undefined} */
  #described;
  #id;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
    this.#input.oninput = () => this.#draw();
    this.#input.addEventListener(
      "keydown",
      ({ key }) => key === "Enter" && this.#list.querySelector("button")?.click(),
    );
    this.#list.onkeydown = (event) => this.#walkList(event);
    const finder = h("div", { class: "finder" }, this.#input, this.#list);
    const board = h("div", { class: "card board" }, finder, this.#view.element, this.#detail);
    this.element = h(
      "div",
      { class: "stack" },
      this.#top,
      h("div", { class: "filters" }, this.#chips, this.#view.tools),
      board,
    );
  }

  /** @param {Workflow} workflow with the jobs that have changed */
  update(workflow) {
    this.#graph.merge(workflow.jobs);
    this.#counts = workflow.counts;
    if (!this.#graph.steps.has(this.#selected)) {
      const steps = [...this.#graph.steps.values()];
      const [notable] = ["FAILED", "RUNNING"].flatMap((state) => steps.filter((step) => step.state === state));
      this.#selected = (notable ?? steps[0])?.name ?? "";
    }
    patch(this.#top, summary(workflow));
    this.#draw();
  }

  /** @param {string} name */
  #select(name) {
    this.#selected = name;
    history.replaceState(null, "", `?${new URLSearchParams({ job: name })}`);
    this.#draw();
    this.#view.reveal();
  }

  /** @param {KeyboardEvent} event */
  #walkList(event) {
    const item = event.target instanceof Element ? event.target.closest("li") : null;
    const next = { ArrowUp: item?.previousElementSibling, ArrowDown: item?.nextElementSibling }[event.key];
    if (next) {
      event.preventDefault();
      next.querySelector("button")?.focus();
    }
  }

  #draw() {
    const text = this.#input.value.trim().toLowerCase();
    const matches = (/** @type {Step} */ { name, state }) =>
      name.toLowerCase().includes(text) && (this.#states.size === 0 || this.#states.has(state));
    const present = JOB_STATES.filter((state) => this.#counts[state] > 0 || this.#states.has(state));
    patch(
      this.#chips,
      present.map((state) => chip(state, this.#states, () => this.#draw(), this.#counts[state] ?? 0)),
    );
    const found = [...this.#graph.steps.values()].filter(matches);
    const more = found.length - MOST_LISTED;
    patch(
      this.#list,
      found.slice(0, MOST_LISTED).map((step, place) => h("li", { "data-key": step.name }, this.#entry(step, place))),
      more > 0 && h("li", { class: "remark" }, `${count(more)} more. Narrow the search.`),
      found.length === 0 && h("li", { class: "remark" }, "No such job."),
    );
    this.#view.draw(this.#selected, matches);
    this.#describe();
  }

  /**
   * The list is one stop for the Tab key.
   * @param {Step} step
   * @param {number} place
   */
  #entry({ name, state }, place) {
    const attributes = {
      type: "button",
      tabindex: place === 0 ? 0 : -1,
      "aria-label": `${name}: ${words(state)}`,
      "aria-current": name === this.#selected,
      onclick: () => this.#select(name),
    };
    return h("button", attributes, icon(state), h("span", {}, name));
  }

  /** The selected job is read by itself: its entry in the workflow lacks why it queues, and the end of its stderr. */
  #describe() {
    const step = this.#graph.steps.get(this.#selected);
    if (step && step !== this.#described) {
      this.#described = step;
      this.#showDetail(step, step.message);
      const signal = this.#reading.next();
      if (canCancel(step.state) || step.state === "FAILED") {
        live(async (reading) => {
          const fresh = await get(`workflows/${this.#id}/jobs/${encodeURIComponent(step.name)}`, {}, reading);
          const status = fresh.job?.state === "RUNNING" && fresh.job.status;
          this.#showDetail(step, status || fresh.job?.message || fresh.message);
          return canCancel(step.state) ? DETAIL_PAUSE : null;
        }, signal);
      }
    }
  }

  /**
   * @param {Step} step
   * @param {string} message
   */
  #showDetail({ name, id, run, state }, message) {
    const neighbours = (/** @type {string[]} */ names) =>
      names.length > 0 && [
        names.slice(0, MOST_NEIGHBOURS).map((other) => button(other, () => this.#select(other), { class: "label" })),
        names.length > MOST_NEIGHBOURS && `and ${count(names.length - MOST_NEIGHBOURS)} more`,
      ];
    const cancel = action("Cancel job", `workflows/${this.#id}/jobs/${encodeURIComponent(name)}/cancel`, {
      warning: `${name} will be ended, and what depends on it will not run.`,
    });
    patch(
      this.#detail,
      h(
        "div",
        { class: "heading" },
        h("h2", { "aria-live": "polite" }, name),
        badge(state),
        run ? link(run, "Open the run") : link(id, "Open the job and its logs"),
        h("div", { class: "actions" }, canCancel(state) && cancel),
      ),
      h("p", { class: "message" }, gist(message)),
      facts([
        ["Needs", neighbours(this.#graph.prerequisites(name))],
        ["Needed by", neighbours(this.#graph.dependants(name))],
      ]),
    );
  }
}

/** @param {Workflow} workflow */
function summary(workflow) {
  const { id, state, suspended } = workflow;
  const path = `workflows/${id}`;
  const actions = canCancel(state) && [
    suspended ? action("Resume", `${path}/resume`) : action("Suspend", `${path}/suspend`),
    action("Cancel workflow", `${path}/cancel`, { warning: "Its running jobs will be ended, and no more will start." }),
  ];
  const rerun = canRepeat(state) && action("Rerun", `${path}/rerun`, { opensResult: true });
  return [
    heading(workflow, workflowState(workflow), actions, rerun),
    h(
      "div",
      { class: "inline", "data-key": "facts" },
      facts([
        ["User", workflow.user],
        ["Submitted", moment(workflow.createdAt)],
        ["Took", elapsed(workflow.createdAt, workflow.endedAt)],
        ["Rerun of", link(workflow.rerunOf)],
        ...Object.entries(workflow.params),
      ]),
    ),
    !["RUNNING", "SUCCESS"].includes(state) && callout(state, words(state), workflow.message),
  ];
}
