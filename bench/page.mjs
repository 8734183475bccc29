// For PageBench: prints one sample a line, as a name, a tab and a number.
import { finished, launch, layered, shell, signIn } from "../src/test/browser/harness.mjs";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const LINE = "2027-01-01 00:00:00,000 INFO  [main] org.example.Loader: wrote one more block of the table orders";

const printing = (size) => finished("jobs", shell(`echo first line; yes '${LINE}' | head -c ${size}; echo last line`));
const [small, large] = [await printing("10K"), await printing("1G")];
const workflows = [await layered(500, 25), await layered(10_000, 100)];
const browser = await launch();

/** In a new profile, so with an empty cache: from the start of navigation to the frame after the text is there. */
async function open(name, path, selector, text) {
  const page = await (await signIn(browser)).newPage();
  await page.goto(path, { waitUntil: "commit" });
  const isThere = ([wanted, held]) => document.querySelector(wanted)?.textContent.includes(held);
  await page.waitForFunction(isThere, [selector, text]);
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
  console.log(`${name}, ms\t${await page.evaluate(painted)}`);
  return page;
}

async function search(page) {
  await page.getByLabel("Search the log").fill("first line");
  const start = performance.now();
  await page.keyboard.press("Shift+Enter");
  await page.locator(".log .current").waitFor({ timeout: 120_000 });
  console.log(`Search through the whole 1 GB log, ms\t${performance.now() - start}`);
}

for (let round = 0; round < ROUNDS; round++) {
  const pages = [
    ["Job page, 10 KB log", `/ui/jobs/${small.id}`, ".log", "last line"],
    ["Job page, 1 GB log", `/ui/jobs/${large.id}`, ".log", "last line", round === 0 ? search : undefined],
    ["Workflow of 500 jobs", `/ui/workflows/${workflows[0].id}`, ".graph", "j499"],
    ["Workflow of 10,000 jobs", `/ui/workflows/${workflows[1].id}`, ".graph", "j0"],
  ];
  for (const [name, path, selector, text, then] of pages) {
    const page = await open(name, path, selector, text);
    await then?.(page);
    await page.context().close();
  }
}
await browser.close();
