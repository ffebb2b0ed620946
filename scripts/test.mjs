// Runs every test: unit, integration, then the browser's. Installs and builds first if need be.
import { ensureBuilt, run } from "./build.mjs";
import { chromiumPath } from "./programs.mjs";

const playwright = "node_modules/@playwright/test/cli.js";

await ensureBuilt({ dashboard: true });
if (!chromiumPath()) run(process.execPath, [playwright, "install", "chromium"]);
run(process.execPath, ["node_modules/vitest/vitest.mjs", "run"]);
run(process.execPath, [playwright, "test"]);
