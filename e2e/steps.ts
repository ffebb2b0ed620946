// What a person does, in the words that the pages use.
import { expect } from "./fixtures";
import { PASSWORD } from "../test/support/dashboard-client";
import { SETUP_TOKEN } from "../test/support/server";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const rowOf = (page, table, text) =>
  page.getByRole("table", { name: table, exact: true }).getByRole("row").filter({ hasText: text });

export async function goTo(page, name) {
  await link(page.getByRole("navigation"), name).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
}

/** Fills text fields, and chooses in lists by an option's value or label. */
export async function fill(scope, values) {
  for (const [name, value] of Object.entries(values)) {
    const control = field(scope, name);
    if ((await control.evaluate(({ tagName }) => tagName)) === "SELECT") await control.selectOption(value);
    else await control.fill(value);
  }
}

/** Fills the open dialog, presses its button and waits for it to close. */
export async function confirm(page, name, values = {}) {
  const dialog = page.getByRole("dialog");
  await fill(dialog, values);
  await button(dialog, name).click();
  await expect(dialog).toBeHidden();
}

export async function choose(page, menu, item) {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item }).click();
}

export const expectStatus = (page, status) =>
  expect(page.locator("main > header").getByText(status, { exact: true })).toBeVisible();

export async function signUpAt(page, url) {
  await page.goto(`${url}/sign-up?token=${SETUP_TOKEN}`);
  await expect(button(page, "Create account")).toBeEnabled();
  await fill(page, { "Organization name": "Example", Email: "owner@example.test", Password: PASSWORD });
  await button(page, "Create account").click();
  await expect(page.getByRole("heading", { name: "Get started" })).toBeVisible();
}

export async function createAndStart(page) {
  await button(page, "Create draft").click();
  await button(page, "Start").click();
  await confirm(page, "Start test");
  await expectStatus(page, "Running");
}
