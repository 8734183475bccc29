import { address, call } from "./api.js";
import { children } from "./children.js";
import { h, patch } from "./dom.js";
import { bytes, elapsed, gist, moment, words } from "./format.js";
import { BREATH, live, WAIT } from "./live.js";
import { LogPanel } from "./log-panel.js";
import { action, callout, card, facts, heading, link, progress, table } from "./parts.js";
import { badge, canCancel, canRepeat, icon } from "./states.js";

/**
 * @param {HTMLElement} main
 * @param {string} id
 */
export function show(main, id) {
  const [top, below, side] = [h("div", { class: "stack" }), h("div", { class: "stack" }), h("div", { class: "stack" })];
  const logs = new LogPanel(id);
  let etag = "";
  live(async (signal) => {
    const options = { signal, headers: { "If-None-Match": etag } };
    const response = await call(`jobs/${id}`, { wait: etag ? WAIT : null }, options);
    if (response.status === 304) {
      return BREATH;
    }
    /** @type {Job} */
    const job = await response.json();
    etag = response.headers.get("ETag") ?? "";
    if (!top.isConnected) {
      main.append(top, h("div", { class: "columns" }, h("div", { class: "stack" }, logs.element, below), side));
    }
    patch(top, heading(job, job.state, actions(job)), why(job));
    patch(below, children(job.children), attempts(job), request(job));
    patch(side, timeline(job), details(job), outputs(job));
    logs.update(job);
    return job.endedAt ? null : BREATH;
  });
}

/** @param {Job} job */
function actions(job) {
  const mayRetry = canRepeat(job.state) && !job.retriedAs && !job.workflow && !job.run;
  return [
    canCancel(job.state) && action("Cancel job", `jobs/${job.id}/cancel`, { warning: "Its processes will be ended." }),
    mayRetry && action("Retry", `jobs/${job.id}/retry`, { opensResult: true }),
  ];
}

/** @param {Job} job */
function why({ state, failure, message, progress: fraction, status }) {
  if (state === "RUNNING") {
    return (fraction !== null || status) && h("p", { class: "status-line" }, progress(fraction), status);
  }
  if (failure) {
    return callout(state, failure.blame === "user" ? "Why it failed" : "Why the platform failed it", message);
  }
  const title = state === "WAITING" || state === "READY" ? "Why it waits" : words(state);
  return state !== "SUCCESS" && callout(state, title, message);
}

/**
 * The history, with what only the attempts tell: a start too brief to be seen, and a failure that was retried.
 * @param {Job} job
 */
function events(job) {
  return job.attempts.flatMap(({ attempt, startedAt, endedAt }) => {
    const seen = job.history.filter((change) => change.attempt === attempt);
    if (startedAt && !seen.some(({ state }) => state === "RUNNING")) {
      const waits = seen.findLastIndex(({ state }) => state === "WAITING" || state === "READY") + 1;
      seen.splice(waits, 0, { state: "RUNNING", attempt, at: startedAt });
    }
    return attempt < job.attempt && endedAt ? [...seen, { state: "FAILED", attempt, at: endedAt }] : seen;
  });
}

/** @param {Job} job */
function timeline(job) {
  const history = events(job);
  const entries = history.map(({ state, attempt, at }, place) => {
    const next = history[place + 1];
    return h(
      "li",
      {},
      icon(state),
      h("span", {}, words(state), job.attempts.length > 1 && h("small", {}, ` attempt ${attempt}`)),
      h("small", {}, (next || !job.endedAt) && elapsed(at, next?.at)),
      moment(at),
    );
  });
  return card("Timeline", h("ol", { class: "timeline" }, entries));
}

/** @param {Job} job */
function details(job) {
  const { queue, memory, vcores } = job.request;
  const labels = Object.entries(job.labels).map(([name, value]) =>
    h("a", { class: "label", href: address("/ui/jobs", { label: `${name}=${value}` }) }, `${name}=${value}`),
  );
  return card(
    "Details",
    facts([
      ["User", job.user],
      ["Kind", job.kind],
      ["Took", elapsed(job.createdAt, job.endedAt)],
      ["Exit code", job.exitCode],
      ["Failure", job.failure && h("code", {}, job.failure.code)],
      ["Queue", queue],
      ["Size", `${memory}, ${vcores} ${vcores === 1 ? "core" : "cores"}`],
      ["Application", job.applicationId && h("code", {}, job.applicationId)],
      ["Workflow", link(job.workflow)],
      ["Run", link(job.run)],
      ["Retry of", link(job.retryOf)],
      ["Retried as", link(job.retriedAs)],
      ["Reused from", link(job.reusedFrom)],
      ["Key", job.idempotencyKey],
      ["Callback", job.callback && `${job.callback.url}: ${job.callback.problem ?? job.callback.state}`],
      ["Labels", labels.length > 0 && labels],
    ]),
  );
}

/** @param {Job} job */
function outputs(job) {
  const entries = Object.entries(job.outputs);
  return entries.length > 0 && card("Outputs", facts(entries));
}

/** @param {Job} job */
function attempts(job) {
  return card(
    "Attempts",
    table(job.attempts, ({ attempt }) => attempt, {
      Attempt: ({ attempt }) => attempt,
      Result: ({ attempt }) => badge(attempt === job.attempt ? job.state : "FAILED"),
      Started: ({ startedAt }) => startedAt && moment(startedAt),
      Ran: ({ startedAt, endedAt }) => elapsed(startedAt, endedAt),
      Output: ({ stdoutBytes, stderrBytes }) => bytes(stdoutBytes + stderrBytes),
      Message: ({ message, applicationId }) => [
        h("span", { class: "message", title: message }, gist(message)),
        h("code", { class: "under" }, applicationId),
      ],
    }),
  );
}

/** @param {Job} job */
function request(job) {
  return h(
    "details",
    { class: "card", "data-key": "request" },
    h("summary", {}, "Request"),
    h("pre", {}, JSON.stringify(job.request, null, 2)),
  );
}
