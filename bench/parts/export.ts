import { setTimeout as sleep } from "node:timers/promises";
import { during, inOneProcess } from "../busy";
import { median, timed } from "../load";
import { residentMegabytes } from "../processes";
import { atMost, figure, printTable } from "../report";

const MOST_ROWS = 1_000_000;
/** Version 0.1.0 took 180 µs. */
const GOAL_MICROSECONDS = 180 / 5;
const CALLS_MS = 3000;
const BUSY = 64;
const NEW_LINE = 10;

/** Reads the export until `isEnough` of the lines so far. Gives their number. */
async function readExport({ org, running }, isEnough, encoding = "identity") {
  const response = await fetch(`${org.client.url}/manage/ab-tests?testId=${running.id}&action=export`, {
    headers: { ...org.client.headers, "accept-encoding": encoding },
  });
  if (!response.ok) throw new Error(`The export answered ${response.status}`);
  let lines = 0;
  for await (const chunk of response.body) {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    for (let at = -1; (at = bytes.indexOf(NEW_LINE, at + 1)) >= 0;) lines++;
    if (isEnough(lines)) break;
  }
  return lines;
}

async function exportFor(target, ms) {
  const end = performance.now() + ms;
  const isOver = () => performance.now() > end;
  let lines = 0;
  while (!isOver()) lines += await readExport(target, isOver);
  return lines;
}

/** In the process that also serves calls, where an export has the most to take from them. */
export async function exportCsv(seeded) {
  const target = await inOneProcess(seeded);
  const rows = Math.min(seeded.rows, MOST_ROWS);
  const p50While = async (work, connections) => {
    const latencies = await during(work, target, { connections });
    await seeded.finishRound(latencies.length);
    return median(latencies);
  };
  await p50While(() => exportFor(target, CALLS_MS), BUSY);

  const memory = [];
  let lines;
  const ms = await timed(async () => {
    lines = await readExport(target, (count) => {
      while (count >= ((memory.length + 1) * rows) / 10) memory.push(residentMegabytes(target.pid));
      return count > rows;
    });
  });
  if (lines < rows) throw new Error(`The export has ${lines} lines, and not ${rows}`);
  console.log(
    `\nAn export of ${figure(rows)} rows took ${figure(ms / 1000)} s. MB after each tenth: ${memory.map(figure).join(", ")}.`,
  );
  atMost("Export: time a row", (1000 * ms) / lines, GOAL_MICROSECONDS, " µs");
  atMost("Export: most memory, against that after a tenth", Math.max(...memory) / memory[0], 1.2);

  const end = performance.now() + CALLS_MS;
  const compressed = await readExport(target, () => performance.now() > end, "gzip");
  const compressedMs = performance.now() - end + CALLS_MS;
  console.log(
    `Compressed, as for a browser, and unpacked on the same cores, a row takes ${figure((1000 * compressedMs) / compressed)} µs.`,
  );

  const table = [];
  for (const connections of [1, BUSY]) {
    let exported;
    const before = await p50While(() => sleep(CALLS_MS), connections);
    const beside = await p50While(async () => (exported = await exportFor(target, CALLS_MS)), connections);
    const alone = (before + (await p50While(() => sleep(CALLS_MS), connections))) / 2;
    table.push([connections, alone, beside, (1000 * exported) / CALLS_MS]);
    if (connections === BUSY)
      atMost(`Export: calls' p50 on ${BUSY} connections, against none`, beside / alone, 2);
  }
  printTable(
    "Calls beside an export",
    ["Connections", "p50 ms alone", "p50 ms beside it", "Rows a second"],
    table,
  );
  await target.stop();
}
