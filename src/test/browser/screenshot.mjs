// For scripts/screenshot: prints a PNG of a workflow that is under way.
import { api, launch, shell, signIn } from "./harness.mjs";

const working = (status) => `printf 'progress=0.6\nstatus=${status}\n' >"$BOBBIN_STATUS_FILE"; sleep 120`;
const step = (name, dependsOn, script = "true") => shell(script, { name, dependsOn });
const { id } = await api("workflows", {
  name: "nightly-sales",
  params: { day: "2027-01-03" },
  jobs: [
    ...["orders", "customers", "clicks", "stock", "rates"].map((table) => step(`fetch-${table}`, [])),
    step("join-orders", ["fetch-orders", "fetch-customers"]),
    step("sessions", ["fetch-customers", "fetch-clicks"], working("3 of 5 partitions")),
    step("value-stock", ["fetch-stock", "fetch-rates"], "echo 'rates.csv has no rate for CHF' >&2; exit 1"),
    step("revenue", ["join-orders"]),
    step("train-model", ["join-orders"], working("epoch 6 of 10")),
    step("funnels", ["join-orders", "sessions"]),
    step("reorder-list", ["value-stock"]),
    step("dashboards", ["revenue", "funnels"]),
    step("recommend", ["train-model", "funnels"]),
    step("mail-suppliers", ["reorder-list"]),
  ],
});

const browser = await launch();
try {
  const window = await signIn(browser, { viewport: { width: 1200, height: 720 }, deviceScaleFactor: 1.5 });
  const page = await window.newPage();
  await page.goto(`/ui/workflows/${id}?job=value-stock`);
  for (const hasText of ["Success 7", "Running 2", "Dependent failed 2"]) {
    await page.locator(".chip", { hasText }).waitFor({ timeout: 90_000 });
  }
  await page.getByText("no rate for CHF").waitFor();
  process.stdout.write(await page.screenshot());
} finally {
  await browser.close();
  await api(`workflows/${id}/cancel`, {});
  await api(`workflows/${id}?wait=30s`);
}
