import { compare, median } from "../load";
import { startBareProxy, startPortkey, startProvider } from "../peers";
import { atLeast, printLoad, printTable, ratios } from "../report";
import { KEYS, splitlaneTarget, startInstallation } from "../splitlane";
import { FORMAT_SHAPES, MAIN_SHAPES, SIZE_SHAPES } from "../traffic/shapes";

/** Starts everything, and gives a function that finds the three gateways for a shape. */
async function startGateways(keyCount) {
  const provider = await startProvider();
  const [bare, portkey, installation] = await Promise.all([
    startBareProxy(provider),
    startPortkey(provider),
    startInstallation(),
  ]);
  const organizations = {};
  return async ({ format, servedBy, metered, isTranslated, portkeyServes }) => {
    const splitlane = (organizations[`${servedBy} ${metered}`] ??= await splitlaneTarget(
      "Splitlane",
      installation,
      provider,
      { servedBy, metered, keyCount },
    ));
    return [
      // It translates nothing: the mock answers it in the caller's format.
      bare,
      // Embeddings enter no test, so they get rows and add nothing to the rollup.
      format === "embeddings" ? { ...splitlane, finishRound: () => splitlane.finishRound(0) } : splitlane,
      portkeyServes &&
        (isTranslated ? { ...portkey, headersOf: () => portkey.headersFor("anthropic") } : portkey),
    ].filter(Boolean);
  };
}

/** Splitlane beside a bare proxy and Portkey. */
async function timeShapes(title, shapes, { keyCount = KEYS, ...rounds }) {
  const gatewaysFor = await startGateways(keyCount);
  const rows = [];
  for (const shape of shapes) {
    const results = await compare(await gatewaysFor(shape), { ...shape.load, ...rounds });
    printLoad(shape.name, results);
    const [bare, splitlane, portkey] = results;
    const against = (peer) => ratios("perSecond", splitlane, peer);
    if (shape.goals.portkey) atLeast(`${shape.name}, against Portkey`, against(portkey), shape.goals.portkey);
    if (shape.goals.bare) atLeast(`${shape.name}, against the bare proxy`, against(bare), shape.goals.bare);
    const times = (peer) => (peer ? median(against(peer)) : "");
    rows.push([shape.name, splitlane.perSecond, times(portkey), times(bare), splitlane.p99, splitlane.cpu]);
  }
  printTable(title, ["Shape", "Calls a second", "× Portkey", "× bare proxy", "p99 ms", "CPU µs"], rows);
}

export const sideBySide = ({ quick }) =>
  quick
    ? timeShapes("Side by side", MAIN_SHAPES.slice(0, 2), { keyCount: 100, warmUp: 3, seconds: 3, rounds: 1 })
    : timeShapes("Side by side", MAIN_SHAPES, { warmUp: 2, seconds: 8, rounds: 3 });

export const formats = () => timeShapes("Other formats", FORMAT_SHAPES, { warmUp: 3, seconds: 3, rounds: 1 });

export const sizes = () => timeShapes("Other sizes", SIZE_SHAPES, { warmUp: 3, seconds: 3, rounds: 1 });
