import { expect } from "./fixtures";
import { inParallel } from "../test/support/wait";
import { test } from "./fixtures";
import { inspect } from "./inspect";
import { button, confirm, createAndStart, fill, link, rowOf } from "./steps";

test("two prompt versions are written, and one is tested against the other", async ({
  page,
  org,
  provider,
}) => {
  await org.addModels(provider.url, "openai", { large: {} });
  const app = await org.addKey();
  await page.goto("/prompts/templates");
  await button(page, "New template").click();
  await confirm(page, "Create template", { Name: "Support" });
  await button(page, "Write the first version").click();
  await confirm(page, "Save version", { Prompt: "Help {{name}} politely" });
  await button(page, "New version").click();
  await confirm(page, "Save version", { Prompt: "Help {{name}} briefly" });
  await expect(page.locator("del, ins")).toHaveText(["politely", "briefly"]);
  await inspect(page, "template-diff");

  const templateUrl = page.url();
  await link(page, "Test this version").click();
  await fill(page, { "Model to intercept": "large" });
  await createAndStart(page);
  const replies = await inParallel(40, 1, (index) =>
    app.chat("large", { user: `user-${index}`, nrouter_prompt_variables: { name: "Ada" } }),
  );
  const seen = replies.map(
    ({ variant }, index) => `${variant}: ${provider.calls[index].body.messages[0].content}`,
  );
  expect(new Set(seen)).toEqual(new Set(["v1: Help Ada politely", "v2: Help Ada briefly"]));
  await expect(rowOf(page, "Rollup", /v[12]/)).toHaveCount(2);

  await page.goto(templateUrl);
  const published = page.getByRole("list", { name: "Versions" }).getByRole("button", { name: /Published/ });
  await button(page, "Publish v2").click();
  await confirm(page, "Publish v2");
  await expect(published).toContainText("v2");
  await page.getByRole("button", { name: /^v1/ }).click();
  await button(page, "Roll back to v1").click();
  await confirm(page, "Roll back to v1");
  await expect(published).toContainText("v1");
});
