import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "./fixtures";

const AXE = readFileSync("node_modules/axe-core/axe.min.js", "utf8");

/** Waits until the page has stopped loading, then checks it light and dark, wide and at 390 px. */
export async function inspect(page, name) {
  await expect(page.getByRole("heading").first()).toBeVisible();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  await page.evaluate(AXE);
  for (const [colorScheme, width] of [
    ["dark", 390],
    ["dark", 1280],
    ["light", 390],
    ["light", 1280],
  ]) {
    const view = `${name}-${colorScheme}-${width}`;
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 800 });
    await expect
      .poll(() => page.evaluate(() => document.documentElement.scrollWidth), { message: view })
      .toBeLessThanOrEqual(width);
    // Colours are the same at both widths, and the rest is the same in both themes.
    if ((colorScheme === "dark") === (width === 390)) {
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect
        .soft(
          serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
          view,
        )
        .toEqual([]);
    }
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${view}.png`), fullPage: true });
  }
}
