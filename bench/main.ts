import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { changes, idle } from "./parts/configuration";
import { embedded } from "./parts/embedded";
import { latency } from "./parts/latency";
import { memory } from "./parts/memory";
import { outages } from "./parts/outages";
import { phrases } from "./parts/phrases";
import { pressure } from "./parts/pressure";
import { checks, shadow } from "./parts/quality";
import { replay } from "./parts/replay";
import { retention } from "./parts/retention";
import { savings } from "./parts/savings";
import { scale } from "./parts/scale";
import { formats, sideBySide, sizes } from "./parts/side-by-side";
import { tracing } from "./parts/tracing";
import { variations } from "./parts/variations";
import { cleanUp } from "./processes";
import { figure, printGoals } from "./report";

const PARTS = {
  "side-by-side": sideBySide,
  formats,
  sizes,
  latency,
  memory,
  variations,
  tracing,
  checks,
  shadow,
  phrases,
  scale,
  savings,
  changes,
  idle,
  retention,
  outages,
  pressure,
  embedded,
};
const USAGE = `npm run bench -- [--quick | --replay FILE | --part ${Object.keys(PARTS).join("|")}] [--rows N]`;

async function main() {
  const { values } = parseArgs({
    options: {
      quick: { type: "boolean" },
      replay: { type: "string" },
      part: { type: "string", multiple: true },
      rows: { type: "string", default: "10000000" },
    },
  });
  const names = values.quick ? ["side-by-side"] : (values.part ?? Object.keys(PARTS));
  const rows = Number(values.rows);
  if (!names.every((name) => Object.hasOwn(PARTS, name)) || !(rows > 0 && rows % 100 === 0))
    throw new Error(`Usage: ${USAGE}, where N is a multiple of 100`);

  console.log(
    `${cpus().length} × ${cpus()[0].model}, ${figure(totalmem() / 2 ** 30)} GB, Node ${process.versions.node}`,
  );
  if (values.replay) return replay({ path: resolve(process.env.INIT_CWD ?? "", values.replay) });
  for (const name of names) await PARTS[name]({ quick: values.quick, rows }).finally(cleanUp);
  printGoals();
}

process.on("SIGINT", () => cleanUp().then(() => process.exit(130)));
await main().catch((error) => {
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
});
await cleanUp();
process.exit();
