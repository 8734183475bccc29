import assert from "node:assert/strict";
import { assertAccessible, inTab, press, sees, seesState } from "./checks.mjs";
import { api, layered, shell } from "./harness.mjs";

const seesSelected = (page, name) => sees(page, ".step h2", new RegExp(`^${name}$`));

inTab("a workflow is drawn, walked by keyboard, suspended, resumed and rerun", async (page) => {
  const { id } = await api("workflows", {
    name: "orders",
    suspended: true,
    jobs: [
      shell("echo broken >&2; exit 1", { name: "extract" }),
      shell("true", { name: "clean", dependsOn: ["extract"] }),
      shell("true", { name: "count", dependsOn: ["extract"] }),
    ],
  });
  await page.goto("/ui/workflows");
  await sees(page, "tbody tr", /Suspended.*orders.*1 ready2 waiting/);
  await page.getByRole("link", { name: "orders" }).click();
  await seesSelected(page, "extract");
  await page.locator(".graph").press("ArrowRight");
  await seesSelected(page, "clean");
  await page.keyboard.press("ArrowDown");
  await seesSelected(page, "count");
  await page.getByRole("link", { name: "Open the job" }).click();
  await sees(page, ".callout", /Why it waits.*extract/);
  await page.goBack();
  await seesSelected(page, "count");

  await press(page, "Resume");
  await seesState(page, "Failed");
  await sees(page, ".node.bad", "extract: Failed");
  await sees(page, ".node.skip", "count: Dependent failed");
  await page.locator(".node.bad").click();
  await sees(page, ".step .message", "Exit code 1. broken");
  const shapes = await page.locator(".node path").evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  assert.equal(new Set(shapes).size, 2);
  await assertAccessible(page);
  await press(page, "Rerun");
  await sees(page, ".facts div", `Rerun of${id}`);
});

inTab("an open workflow grows on the page, and is suspended and cancelled", async (page) => {
  const { id } = await api("workflows", { open: true, jobs: [] });
  await page.goto(`/ui/workflows/${id}`);
  await press(page, "Suspend");
  await seesState(page, "Suspended");
  await api(`workflows/${id}/jobs`, { jobs: [shell("true", { name: "late" }), shell("true", { name: "later" })] });
  await seesSelected(page, "late");
  await press(page, "Cancel job");
  await press(page, "Cancel job");
  await sees(page, ".node", "late: Cancelled");
  await press(page, "Cancel workflow");
  await press(page, "Cancel workflow");
  await sees(page, ".node", "later: Cancelled");
});

inTab("500 jobs are all drawn apart, and of 10,000 any can be found", async (page) => {
  await page.goto(`/ui/workflows/${(await layered(500, 50)).id}`);
  await seesSelected(page, "j0");
  const places = await page.locator(".node").evaluateAll((all) => all.map((node) => node.getAttribute("transform")));
  assert.equal(new Set(places).size, 500);

  await page.goto(`/ui/workflows/${(await layered(10_000, 100)).id}`);
  await sees(page, ".graph-tools", "600 of 10,000 jobs");
  await page.keyboard.press("/");
  await page.getByLabel("Find a job").fill("j9999");
  await page.keyboard.press("Enter");
  await seesSelected(page, "j9999");
  const [frame, node] = await Promise.all([".graph", ".node.selected"].map((each) => page.locator(each).boundingBox()));
  assert.ok(node.width > 150 && node.x > frame.x && node.x + node.width < frame.x + frame.width);
  assert.ok(node.y > frame.y && node.y + node.height < frame.y + frame.height);
});
