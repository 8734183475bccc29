import { Problem } from "./api.js";
import { h } from "./dom.js";
import { keepClocksRunning } from "./format.js";
import { report } from "./live.js";

const [, , section, id] = location.pathname.split("/");
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const tab = document.querySelector(`nav a[href="/ui/${section}"]`);

/** @type {Record<string, () => Promise<{ show: (main: HTMLElement, id: string) => unknown }>>} */
const pages = {
  jobs: () => (id ? import("./job-page.js") : import("./job-list.js")),
  workflows: () => (id ? import("./workflow-page.js") : import("./workflow-list.js")),
  runs: () => (id ? import("./run-page.js") : import("./run-list.js")),
  plan: () => import("./plan-page.js"),
  load: () => import("./load-page.js"),
};

addEventListener("unhandledrejection", (event) => {
  const isAbort = event.reason?.name === "AbortError";
  if (!isAbort) {
    report(event.reason);
  }
  if (isAbort || event.reason instanceof Problem) {
    event.preventDefault();
  }
});
addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  const search = main.querySelector("input[type=search]");
  if (event.key === "/" && !typing && search instanceof HTMLInputElement) {
    event.preventDefault();
    search.focus();
  }
});

tab?.setAttribute("aria-current", "page");
if (!id) {
  document.title = `${tab?.textContent} · Bobbin`;
  main.append(h("h1", {}, tab?.textContent));
}
keepClocksRunning();
(await pages[section]()).show(main, id);
