import { setTimeout as sleep } from "node:timers/promises";
import { MOST_PUT_OFF } from "@/lib/quality/judge/giving-way";
import { sumOf } from "@/lib/values/sum-of";
import { query } from "../../test/support/postgres";
import { until } from "../../test/support/wait";
import { bodies, compare, median, runRound, timed } from "../load";
import { startProvider } from "../peers";
import { cpuMicroseconds } from "../processes";
import { atLeast, atMost, printLoad, printTable, ratios } from "../report";
import { PRICES, splitlaneTarget, startInstallation } from "../splitlane";

const text = { type: "string" };
const schema = {
  type: "object",
  properties: {
    summary: text,
    tags: { type: "array", items: text },
    urgent: { type: "boolean" },
    closing: text,
  },
  required: ["summary", "tags", "urgent", "closing"],
  additionalProperties: false,
};
/** The mock answers both with the same JSON. A call of the type `text` asks for none, and so is not checked. */
const withSchema = (type) => bodies({ response_format: { type, json_schema: { name: "reply", schema } } });

const plainBody = bodies();
/** Each call asks about a ticket of its own. */
const ticket = (index) => plainBody(index).toString().replace(`"${index}: `, `"On ticket ${index}. `);

async function twoTargets(firstName, secondName) {
  const provider = await startProvider();
  const installation = await startInstallation();
  const target = (name) => splitlaneTarget(name, installation, provider, { keyCount: 100 });
  return [await target(firstName), await target(secondName), provider];
}

/** What `invalid_rate` costs. The run fails unless every reply gets its score. */
export async function checks() {
  const [plain, checked] = await twoTargets("JSON, not checked", "JSON, checked");
  plain.bodyOf = withSchema("text");
  checked.bodyOf = withSchema("json_schema");
  const SCORED = "SELECT sum(k)::int AS calls, sum(x)::int AS invalid FROM splitlane.score_sums";
  checked.afterRound = () =>
    until("every reply is checked and valid", async () => {
      const [{ calls, invalid }] = await query(checked.databaseUrl, SCORED);
      return calls === checked.expectedRows && invalid === 0;
    });
  const [without, withCheck] = await compare([plain, checked], { warmUp: 0.75, seconds: 2.5, rounds: 7 });
  printLoad("Checks against a schema, 64 connections", [without, withCheck]);
  atLeast("Rate with invalid_rate on JSON replies", ratios("perSecond", withCheck, without), 0.85);
}

const PAIRS = `
  SELECT count(*)::int AS made, count(*) FILTER (WHERE judgment_state = 'waiting')::int AS waiting,
    count(judgment)::int AS judged
  FROM splitlane.pairs`;

/** Starts the shadow test. After each round the judge is left to finish, and `catchUps` says what that took. */
async function shadowTestOn(target, provider) {
  const { org, databaseUrl, pids } = target;
  await org.addModels(provider.url, "openai", {
    cheap: { pricing: PRICES.small },
    judge: { pricing: PRICES.small },
  });
  // The live test gives half of the units to the control, so this is a tenth of all.
  const running = await org.startTest({
    kind: "shadow",
    model: "large",
    assignment_unit: "end_user",
    traffic_percentage: 0.2,
    variants: ["large", "cheap"].map((model) => ({ name: model, model })),
    judge: { model: "judge" },
    spend_limit: 1e6,
  });
  const pairsNow = async () => (await query(databaseUrl, PAIRS))[0];
  const catchUps = [];
  let before = await pairsNow();
  target.afterRound = async () => {
    const [atEnd, cpuAtEnd] = [await pairsNow(), sumOf(pids, cpuMicroseconds)];
    const ms = await timed(async () => {
      do await sleep(250);
      while ((await org.read(running, "analysis")).pending > 0);
    });
    const after = await pairsNow();
    catchUps.push({
      made: after.made - before.made,
      left: after.judged - atEnd.judged,
      unjudged: after.made - after.judged - (before.made - before.judged),
      seconds: ms / 1000,
      cpu: sumOf(pids, cpuMicroseconds) - cpuAtEnd,
    });
    before = after;
  };
  return { running, catchUps, pairsNow };
}

/**
 * What copies and the judge cost the real calls. The judge gives way to a burst, so a short round at saturation leaves
 * most of its work for afterwards. The second table says how much, and the last round shows a load that outlasts that.
 */
export async function shadow() {
  const [plain, shadowed, provider] = await twoTargets("Plain", "Shadow test with a judge");
  const { running, catchUps, pairsNow } = await shadowTestOn(shadowed, provider);
  const rows = [];
  function note(title, rounds, taken = catchUps.splice(0).slice(-rounds.length)) {
    const each = rounds.map(({ perSecond, cpu }, index) => {
      const { made, left, unjudged, seconds, cpu: cpuAfter } = taken[index];
      return [perSecond, made, left, unjudged, seconds, cpu, cpuAfter / Math.max(left, 1)];
    });
    rows.push([title, ...each[0].map((_, column) => median(each.map((figures) => figures[column])))]);
  }
  async function compareAt(title, load) {
    const results = await compare([plain, shadowed], { warmUp: 0.5, bodyOf: ticket, ...load });
    printLoad(`A shadow test on a tenth of the units: ${title}`, results);
    // Every other round is a warm-up.
    note(
      title,
      results[1].rounds,
      catchUps.splice(0).filter((_, index) => index % 2),
    );
    return results;
  }

  await runRound(shadowed, { seconds: 4, bodyOf: ticket });
  catchUps.length = 0;
  const [without, saturated] = await compareAt("4 s at saturation", { seconds: 4, rounds: 3 });
  atLeast("Rate with a shadow test, for a burst", ratios("perSecond", saturated, without), 0.7);

  const perSecond = without.perSecond / 2;
  const [calm, beside] = await compareAt("3 s at half load", { seconds: 3, rounds: 3, perSecond });
  atMost("p50 with a shadow test, at half load", ratios("p50", beside, calm), 1.1);

  const { judged } = await pairsNow();
  await until("the judge no longer gives way", async () => {
    await runRound({ ...shadowed, afterRound: null }, { seconds: 3, bodyOf: ticket });
    const pairs = await pairsNow();
    return pairs.waiting >= MOST_PUT_OFF || pairs.judged > judged + MOST_PUT_OFF / 5;
  });
  const late = await runRound(shadowed, { seconds: 4, bodyOf: ticket });
  note("Saturation with a full queue", [late]);
  atLeast(
    "Rate with a shadow test, once the judge no longer gives way",
    late.perSecond / without.perSecond,
    0.7,
  );

  printTable(
    "What a round left for the judge",
    [
      "Round",
      "Calls a second",
      "Pairs",
      "Judged afterwards",
      "Never judged",
      "Catch-up s",
      "CPU µs a call",
      "CPU µs a judgment",
    ],
    rows,
  );
  const { pairs, judge, coverage } = await shadowed.org.read(running, "analysis");
  printTable(
    "The shadow test",
    ["Pairs", "Judged", "Trusted", "Coverage %"],
    [[pairs, judge.judged, String(judge.trusted), 100 * coverage.share]],
  );
}
