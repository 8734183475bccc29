import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { browser, inTab, sees } from "./checks.mjs";
import { api, finished, layered, shell, signIn, url } from "./harness.mjs";

const MARKUP = '<img src="/x" onerror="document.title=1"><script>document.title=1</script>';

inTab("names, logs and children stay text, and only a web address becomes a link", async (page) => {
  const fields = { name: MARKUP, labels: { note: MARKUP }, env: { TEXT: MARKUP } };
  const job = await finished("jobs", shell('echo "$TEXT" >&2; exit 1', fields));
  // The embedded default starts no applications, so this one is put into the reply.
  const child = {
    id: "application_1_0001",
    name: MARKUP,
    type: "MAPREDUCE",
    state: "A_LATER_STATE",
    progress: 1,
    diagnostics: MARKUP,
    trackingUrl: "javascript:document.title=1",
    logsUrl: `${url}/logs`,
    counters: { Tasks: { Launched: 1234 } },
  };
  await page.route(`**/v1/jobs/${job.id}`, (route) => route.fulfill({ json: { ...job, children: [child] } }));
  await page.goto(`/ui/jobs/${job.id}`);
  for (const place of ["h1", ".callout", ".log", ".label", "[data-key=Children]"]) {
    await sees(page, place, MARKUP);
  }
  await sees(page, "[data-key=Children]", /A later state.*Launched1,234/);
  assert.deepEqual(await page.locator("[data-key=Children] a").allTextContents(), ["Logs"]);
  await page.locator(".label").click();
  await sees(page, "tbody a", MARKUP);
  assert.equal(await page.locator("main :is(img, script)").count(), 0);
});

test("the policy refuses markup from a string, and another site's page changes nothing", async (t) => {
  const { id } = await layered(1, 1);
  const page = await (await signIn(browser)).newPage();
  await page.goto(`/ui/workflows/${id}`);
  await assert.rejects(
    page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<b>")),
    /TrustedHTML/,
  );

  const form = `<form method="post" action="${url}/v1/workflows/${id}/cancel"><button>Send</button></form>`;
  const site = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(form));
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => site.close().closeAllConnections());
  for (const host of ["127.0.0.1", "localhost"]) {
    await page.goto(`http://${host}:${site.address().port}`);
    const [response] = await Promise.all([page.waitForResponse(`${url}/v1/**`), page.getByRole("button").click()]);
    assert.equal(response.status(), 403);
  }
  assert.equal((await api(`workflows/${id}`)).state, "RUNNING");
});

test("a page tries again after a request that timed out or was throttled", async () => {
  const { id } = await finished("jobs", shell("true", { name: "Patient" }));
  const context = await signIn(browser);
  await Promise.all(
    [408, 429].map(async (status) => {
      const page = await context.newPage();
      await page.route(`**/v1/jobs/${id}`, (route) => route.fulfill({ status, json: { detail: "Later" } }), {
        times: 1,
      });
      await page.goto(`/ui/jobs/${id}`);
      await sees(page, "h1", "Patient");
    }),
  );
  await context.close();
});
