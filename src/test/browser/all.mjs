// One process, so that the tests share a browser. BrowserIT runs it.
import "./jobs.mjs";
import "./logs.mjs";
import "./workflows.mjs";
import "./runs.mjs";
import "./safety.mjs";
