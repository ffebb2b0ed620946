import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "csv-parse/sync";
import { toNanos } from "@/lib/values/money";
import { Connection } from "../connection";
import { bodies, call } from "../load";
import { startProvider } from "../peers";
import { figure, printTable } from "../report";
import { PRICES, splitlaneTarget, startInstallation } from "../splitlane";

const REPLAY_SECONDS = 30;
const USERS = 2000;

function readTrace(path) {
  const records = parse(readFileSync(path), {
    bom: true,
    trim: true,
    skip_empty_lines: true,
    columns: (names) => names.map((name) => name.toLowerCase()),
  });
  const trace = records.map(({ timestamp, contexttokens, generatedtokens }, index) => {
    const entry = { atMs: Date.parse(timestamp), usage: [contexttokens, generatedtokens].map(Number) };
    if (Number.isNaN(entry.atMs) || ![contexttokens, generatedtokens].every((text) => /^\d+$/.test(text))) {
      throw new Error(
        `Row ${index + 1} of ${path} needs a TIMESTAMP, and whole numbers as ContextTokens and GeneratedTokens`,
      );
    }
    return entry;
  });
  if (trace.length === 0) throw new Error(`${path} has no rows`);
  return trace.sort((a, b) => a.atMs - b.atMs);
}

/** From the file and the published hash alone, in whole numbers, with none of the product's code. */
function independentSums(trace, testId) {
  const sums = { control: [0n, 0n, 0n], challenger: [0n, 0n, 0n] };
  trace.forEach(({ usage: [input, output] }, index) => {
    const onControl =
      createHash("sha256")
        .update(`${testId}:user-${index % USERS}`)
        .digest()[16] < 128;
    const price = onControl ? PRICES.large : PRICES.small;
    const own = sums[onControl ? "control" : "challenger"];
    own[0] += 1n;
    own[1] += BigInt(input + output);
    own[2] += BigInt(input) * BigInt(price.input * 1000) + BigInt(output) * BigInt(price.output * 1000);
  });
  return sums;
}

/** Sends a trace's calls at their own times, sped up, and checks the totals. */
export async function replay({ path }) {
  const trace = readTrace(path);
  const target = await splitlaneTarget("Splitlane", await startInstallation(), await startProvider(), {
    keyCount: 20,
  });
  const speed = Math.max(1, (trace.at(-1).atMs - trace[0].atMs) / (1000 * REPLAY_SECONDS));
  const idle = [];
  const [since, start] = [new Date(), performance.now()];
  const replies = [];
  for (const [index, { atMs, usage }] of trace.entries()) {
    const early = start + (atMs - trace[0].atMs) / speed - performance.now();
    if (early > 1) await sleep(early);
    const connection = idle.pop() ?? new Connection(target.url);
    replies.push(
      call(
        connection,
        target,
        index,
        bodies({ bytes: 100 + 4 * usage[0], tokens_used: usage })(index % USERS),
      ).then(
        () => void idle.push(connection),
        (error) => error,
      ),
    );
  }
  const failure = (await Promise.all(replies)).find(Boolean);
  for (const connection of idle) connection.close();
  if (failure) throw failure;
  await target.checkRows(since, trace.length);

  const expected = independentSums(trace, target.running.id);
  const rows = (await target.org.read(target.running)).metrics.map(
    ({ variant_name: name, requests, total_tokens, total_cost }) => {
      const [recorded, summed] = [
        [requests, total_tokens, toNanos(total_cost)].join(),
        expected[name].join(),
      ];
      if (recorded !== summed)
        throw new Error(`${name}: calls, tokens and nano-dollars are ${recorded}, and should be ${summed}`);
      return [name, requests, total_tokens, `$${total_cost}`];
    },
  );
  printTable(
    `Replay at ${figure(speed)} times the speed: equal to an independent sum`,
    ["Variant", "Calls", "Tokens", "Cost"],
    rows,
  );
}
