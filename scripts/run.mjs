// Runs a TypeScript script of this project: node scripts/run.mjs <file> [arguments]
import { join } from "node:path";
import { bundle, ensureBuilt, root, run } from "./build.mjs";

const [script, ...args] = process.argv.slice(2);
const name = `script-${script.replace(/\W+/g, "-")}`;
await ensureBuilt({ dashboard: script.startsWith("bench/") });
await bundle({ [name]: script });
run(process.execPath, ["--enable-source-maps", join(root, "dist", `${name}.js`), ...args]);
