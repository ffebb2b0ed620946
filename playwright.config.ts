import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./scripts/programs.mjs";

export default defineConfig({
  testDir: "e2e",
  workers: 2,
  // These only stop a test that is stuck. No test is about speed.
  timeout: 300_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: chromiumPath() ?? undefined },
  },
});
