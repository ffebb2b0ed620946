import { setTimeout as sleep } from "node:timers/promises";
import { query } from "../../test/support/postgres";
import { during } from "../busy";
import { median, timed } from "../load";
import { atLeast, printTable } from "../report";

const CONNECTIONS = 64;
const ROUNDS = 3;
const ROUND_MS = 3000;
const SUBJECTS = 200_000;

const ITEMS = {
  "By request id": ({ id }) => ({ metric: "thumbs_up", value: true, request_id: id }),
  "By the reply's id": ({ reply }) => ({ metric: "thumbs_up", value: false, request_id: reply }),
  "By unit": ({ unit }) => ({ metric: "revenue", value: 12.5, unit }),
};

/** One item a request, about calls from all over the month, beside plain calls. Folding counts against both. */
export async function feedback(target) {
  const calls = await query(
    target.databaseUrl,
    `SELECT id, provider_response_id AS reply, unit FROM splitlane.requests TABLESAMPLE BERNOULLI ($2)
     WHERE test_id = $1 ORDER BY random()`,
    [target.running.id, Math.min(100, (100 * SUBJECTS) / target.rows)],
  );
  const loads = [
    { name: "Plain calls" },
    ...Object.entries(ITEMS).map(([name, itemOf]) => ({
      name,
      path: "/v1/feedback",
      expected: '"recorded":1',
      bodyOf: (index) => JSON.stringify(itemOf(calls[index % calls.length])),
    })),
  ].map((load) => ({ ...load, connections: CONNECTIONS, rates: [] }));

  async function rateOf(load, ms) {
    let replies;
    const taken = await timed(async () => {
      replies = (await during(() => sleep(ms), target, load)).length;
      await target.finishRound(load.path ? 0 : replies);
    });
    return (1000 * replies) / taken;
  }
  for (const load of loads) await rateOf(load, ROUND_MS / 2);
  for (let round = 0; round < ROUNDS; round++)
    for (const load of round % 2 ? loads.toReversed() : loads) load.rates.push(await rateOf(load, ROUND_MS));

  printTable(
    `Feedback, one item a request, ${CONNECTIONS} connections`,
    ["Requests", "A second"],
    loads.map(({ name, rates }) => [name, median(rates)]),
  );
  const [plain, ...kinds] = loads;
  for (const { name, rates } of kinds)
    atLeast(
      `Feedback ${name.toLowerCase()}, against plain calls`,
      rates.map((rate, round) => rate / plain.rates[round]),
      1,
    );
}
