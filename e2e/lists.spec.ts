import { startCostTest, visit } from "../test/support/audience";
import { twoVariants } from "../test/support/organization";
import { copyKey, copyModel, copyTest } from "../test/support/seed";
import { failWith } from "../test/support/streams";
import { inParallel } from "../test/support/wait";
import { expect, test } from "./fixtures";
import { inspect } from "./inspect";
import { addressesFor } from "./pages";
import { button, field, rowOf } from "./steps";

/** Something for every page to show. Each call has a key, a team and a test. */
async function furnish(org, provider) {
  const models = await org.addModels(provider.url, "openai", { large: {}, small: {} });
  const team = await org.post("/teams", { name: "Support" });
  const app = await org.addKey({ name: "Web", team_id: team.id });
  const template = await org.post("/prompts", { name: "Greeting" });
  await org.post(`/prompts/${template.id}/versions`, { content: "Be brief." });
  const running = await startCostTest(org, {}, { name: "Smaller model", audience: { team_ids: [team.id] } });
  const [call] = await visit(app, { users: 6 });
  const draft = await org.act(running, "clone", { name: "A draft" });
  const filters = `key_id=${app.id}&team_id=${team.id}&test_id=${running.id}&model=small`;
  const addresses = [
    ...addressesFor({ template, draft, running }),
    `/prompts/ab-tests/${draft.id}`,
    `/requests?request=${call.id}`,
    `/analytics?${filters}`,
  ];
  return { models, team, app, running, addresses };
}

/** Gives a function that waits until the page has drawn the answer to every request that is not in `held`. */
function watchRequests(page, held = new Map()) {
  const open = new Set();
  let sent = 0;
  page.on("request", (request) => request.url().includes("/api/") && open.add(request) && sent++);
  page.on("requestfinished", (request) => open.delete(request));
  page.on("requestfailed", (request) => open.delete(request));
  page.on("domcontentloaded", () => open.clear());
  return async function settled() {
    await expect(page.locator("nav").first()).toBeAttached();
    await expect
      .poll(
        async () => {
          const [before, wasQuiet] = [sent, [...open].every((request) => held.has(request))];
          await page.evaluate(
            () => new Promise((done) => requestIdleCallback(() => requestIdleCallback(done))),
          );
          return wasQuiet && sent === before;
        },
        { intervals: [50] },
      )
      .toBe(true);
  };
}

const isListOf = (names, { pathname, searchParams }) =>
  names.some((name) => pathname === `/api/${name}`) && !searchParams.has("testId");

test("20,000 keys, 10,000 models and 500 tests are paged and searched, and no page reads them all", async ({
  page,
  org,
  provider,
  server,
}) => {
  test.skip(!server.databaseUrl, "The rows are seeded in PostgreSQL");
  const { models, app, addresses } = await furnish(org, provider);
  await copyKey(server.databaseUrl, app, 19_999);
  await copyModel(server.databaseUrl, models.small, 9998);
  const over = await org.act(await startCostTest(org, {}, { name: "Over" }), "complete");
  await copyTest(server.databaseUrl, over, 497);

  const wholeLists = new Set();
  page.on("request", (request) => {
    const url = new URL(request.url());
    const isPaged = ["limit", "ids", "names"].some((name) => url.searchParams.has(name));
    if (request.method() === "GET" && isListOf(["keys", "models", "ab-tests"], url) && !isPaged)
      wholeLists.add(`${new URL(page.url()).pathname} reads ${url.pathname}`);
  });

  for (const [path, table, noun, total, search, found] of [
    ["/keys", "Keys", "key", "20,000", " 12345  KEY", "Key 12345"],
    ["/models", "Models", "model", "10,000", "MODEL-09876", "model-09876"],
    ["/prompts/ab-tests", "A/B tests", "test", "500", "test 00321", "Test 00321"],
  ]) {
    await page.goto(path);
    const rows = rowOf(page, table, "");
    await expect(page.getByText(`1–50 of ${total}`)).toBeVisible();
    const first = await rows.nth(1).getByRole("cell").first().textContent();
    await button(page, "Next").click();
    await expect(page.getByText(`51–100 of ${total}`)).toBeVisible();
    await expect(rows.nth(1)).not.toContainText(first);
    await expect(rows).toHaveCount(51);
    await expect(rows.nth(1)).toBeInViewport();
    await field(page, `Search ${noun}s`).pressSequentially(`${search}\n`);
    await expect(rows).toHaveText([/./, new RegExp(found)]);
    await field(page, `Search ${noun}s`).pressSequentially("%\n");
    await expect(page.getByText(`No ${noun} matches`)).toBeVisible();
  }

  // By keyboard alone. Typing chooses nothing, and Escape keeps what was chosen.
  await page.goto("/requests");
  const key = page.locator("input").and(field(page, "Key"));
  await key.pressSequentially("key 1234 ");
  await expect(page.getByRole("listbox").getByRole("option").first()).toHaveText("Key 12349");
  await inspect(page, "picker-open");
  await key.press("ArrowDown");
  await key.press("Enter");
  await expect(key).toHaveValue("Key 12348");
  await expect(page.getByText("No calls match")).toBeVisible();
  await key.pressSequentially("web");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveText(["Web"]);
  await key.press("Escape");
  await expect(key).toHaveValue("Key 12348");
  await page.reload();
  await expect(key).toHaveValue("Key 12348");

  await page.goto("/keys");
  await button(page, "New key").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Name").pressSequentially("Narrow");
  await dialog.getByText("May ask for any model").click();
  await field(dialog, "Search models").pressSequentially("09876\n");
  await field(dialog, "model-09876").check();
  await inspect(page, "picker-several");
  await button(dialog, "Create key").click();
  await expect
    .poll(async () => (await org.get("/keys?search=narrow")).data[0]?.models)
    .toEqual(["model-09876"]);

  const settled = watchRequests(page);
  for (const address of addresses) {
    await page.goto(address);
    await settled();
  }
  expect([...wholeLists]).toEqual([]);
});

const CLAIMS_NOTHING_IS_THERE =
  /Deleted (test|team)|Unknown key|No [\w ]+ yet|No (active keys|teams|tests|calls match)|(not|no longer) in the catalogue|that is gone|There are no|Get started|\b0 keys/;

for (const [which, isHeld] of [
  ["lists", (url) => isListOf(["keys", "models", "ab-tests", "teams", "prompts", "providers"], url)],
  ["all reads", ({ pathname }) => !/^\/api\/(auth\/|organizations$)/.test(pathname)],
])
  test(`while ${which} are slow and then fail, no page says that something is deleted or empty`, async ({
    page,
    org,
    provider,
    consoleErrors,
  }) => {
    const { addresses } = await furnish(org, provider);
    const held = new Map();
    const settled = watchRequests(page, held);
    let isFailing;
    const fail = (route) => route.fulfill({ status: 429, json: { error: "Not now" } });
    await page.route("**/api/**", (route) => {
      if (!isHeld(new URL(route.request().url()))) return route.continue();
      return isFailing ? fail(route) : void held.set(route.request(), route);
    });
    const body = page.locator("body");
    const claim = async () => CLAIMS_NOTHING_IS_THERE.exec(await body.innerText())?.[0];

    for (const address of addresses) {
      isFailing = false;
      await page.goto(address);
      await settled();
      if (held.size === 0) continue;
      expect.soft(await claim(), `${address}, slow`).toBeUndefined();

      isFailing = true;
      const routes = [...held.values()];
      held.clear();
      await Promise.all(routes.map(fail));
      await settled();
      await expect.soft(page.getByRole("status", { name: "Loading" }), address).toHaveCount(0);
      await expect.soft(body, address).not.toContainText("Loading…", { useInnerText: true });
      expect.soft(await claim(), `${address}, failed`).toBeUndefined();
      if (which === "all reads") await expect.soft(body, address).toContainText("could not be loaded");
    }
    const others = consoleErrors.splice(0).filter((text) => !text.includes("429"));
    expect(others).toEqual([]);
  });

test("the Overview's steps stay open while calls fail, and open again when every key is revoked", async ({
  page,
  org,
  provider,
}) => {
  await org.addModels(provider.url, "openai", { large: {}, down: {} });
  provider.on("down", failWith(401));
  const app = await org.addKey();
  const step = (name) => page.getByRole("img", { name });
  await app.chat("down");
  await page.goto("/");
  await expect(step("Make a first call: to do")).toBeVisible();
  await expect(page.getByText("Provider key refused")).toBeVisible();
  await inspect(page, "overview-failed-call");

  await app.chat("large");
  await org.delete(`/keys/${app.id}`);
  await page.reload();
  await expect(step("Make a first call: done")).toBeVisible();
  await expect(step("Create a key: to do")).toBeVisible();
});

test("Analytics names a deleted team, a renamed model and a challenger that fails over", async ({
  page,
  org,
  provider,
}) => {
  const { old } = await org.addModels(provider.url, "openai", {
    old: {},
    large: {},
    small: { fallbacks: ["large"] },
  });
  const team = await org.post("/teams", { name: "Support" });
  const app = await org.addKey({ team_id: team.id });
  await app.chat("old");
  await startCostTest(org);
  provider.on("small", failWith(429));
  const failed = (await visit(app, { users: 24 })).filter(({ variant }) => variant === "challenger").length;
  await org.patch(`/models/${old.id}`, { name: "new" });
  await org.delete(`/teams/${team.id}`);

  await page.goto(`/analytics?team_id=${team.id}`);
  await expect(field(page, "Team").locator("option:checked")).toHaveText("Deleted team");
  await expect(rowOf(page, "Failures that went to a fallback", "challenger").getByRole("cell")).toHaveText([
    "small",
    String(failed),
    /challenger/,
    `largeanswered ${failed}`,
  ]);
  await inspect(page, "analytics-fallbacks");
  await field(page, "Model").selectOption("old (not in the catalogue)");
  await expect(rowOf(page, "Usage by model", "")).toHaveText([/Model/, /^old/]);
});

test("the list of tests says what is wrong with each, and a phone shows verdicts and actions", async ({
  page,
  org,
  provider,
}) => {
  await org.addModels(provider.url, "openai", { large: {}, small: {}, idle: {}, busy: {}, winner: {} });
  const app = await org.addKey();
  for (const model of ["idle", "busy"]) {
    const fields = { name: `Of ${model}`, model, variants: twoVariants(model, "winner") };
    await org.act(await startCostTest(org, { auto_pause: false }, fields), "complete", {
      winner: "challenger",
    });
  }
  await startCostTest(org, { auto_pause: true }, { name: "Outage" });
  provider.on("small", failWith(500));
  provider.on("winner", failWith(500));
  await visit(app, { users: 100 });
  for (let call = 0; call < 40; call++) await app.chat("busy");

  await page.setViewportSize({ width: 390, height: 800 });
  await page.goto("/prompts/ab-tests");
  const row = (name) => rowOf(page, "A/B tests", name);
  await expect(row("Outage")).toContainText(/Paused automatically. challenger/);
  await expect(row("Of idle")).toContainText("No calls in the last 24 hours");
  await expect(row("Of busy")).toContainText(/40 calls in the last 24 hours.*The rollout is failing/);

  await org.post("/invitations", { email: "colleague@example.test", role: "member" });
  for (const path of ["/prompts/ab-tests", "/models", "/keys", "/settings?section=members"]) {
    await page.goto(path);
    await expect(page.getByRole("table")).toHaveCount(/models|members/.test(path) ? 2 : 1);
    const hidden = await page
      .getByRole("table")
      .evaluateAll((tables) => tables.map(({ parentElement: box }) => box.scrollWidth - box.clientWidth));
    expect(Math.max(...hidden), path).toBe(0);
  }
  await page.goto("/prompts/ab-tests");
  await inspect(page, "tests-alarms");
});

test("Analytics reads its groups a page at a time, and keeps its charts on the costliest", async ({
  page,
  org,
  provider,
}) => {
  await org.addModels(provider.url, "openai", { large: {} });
  await inParallel(53, 4, async (n) => (await org.addKey({ name: `Key ${n}` })).chat("large"));
  const [first, ...rest] = (await org.get("/analytics?group_by=key")).groups.map(({ name }) => name);
  await page.goto("/analytics?group_by=key");
  const rows = rowOf(page, "Usage by key", "Key ");
  await expect(page.getByText("1–50 of 53")).toBeVisible();
  await button(page, "Next").click();
  await expect(rows.getByRole("link")).toHaveText(rest.slice(-3));
  await expect(page.getByText("51–53 of 53")).toBeVisible();
  await expect(page.getByText(first, { exact: true }).first()).toBeVisible();
  await inspect(page, "analytics-second-page");
});

test("Analytics says once that it is out of date, and leads back from a page that cannot be loaded", async ({
  page,
  org,
  provider,
  consoleErrors,
}) => {
  await org.addModels(provider.url, "openai", { large: {} });
  await inParallel(51, 4, async (n) => (await org.addKey({ name: `Key ${n}` })).chat("large"));
  await page.clock.install();
  await page.goto("/analytics?group_by=key");
  await expect(page.getByText("1–50 of 51")).toBeVisible();

  await page.route("**/api/analytics?*", (route) =>
    route.fulfill({ status: 400, json: { error: "Not now" } }),
  );
  await page.clock.fastForward(5000);
  await expect(page.getByText("This may be out of date")).toHaveCount(1);
  await button(page, "Next").click();
  await expect(page.getByText("This could not be loaded")).toBeVisible();
  await button(page, "Previous").click();
  await expect(rowOf(page, "Usage by key", "Key ").getByRole("link")).toHaveCount(50);
  await page.close();
  consoleErrors.length = 0;
});
