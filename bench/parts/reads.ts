import { OPERATIONS } from "@/lib/openapi/operations";
import { GROUPINGS } from "@/lib/usage/schema";
import { query } from "../../test/support/postgres";
import { median, timed } from "../load";
import { atLeast, atMost, printTable } from "../report";

const WARM_UP = 2;
const ROUNDS = 9;
/** A median of so few can be off by chance, so a read that is near the goal is timed again, and that figure stands. */
const CLOSER_LOOK = { above: 1.3, rounds: 40 };
const GOAL = 1.5;

/** The export has a part of its own. */
const NOT_TIMED = ["/ab-tests export"];

const each = (values, pathOf) => Object.fromEntries(values.map(pathOf));

const actionsOf = (label, test, actions) =>
  each(actions, (action) => [
    `${label}: ${action.replace(/&/g, ", ") || "rollup"}`,
    `/ab-tests?testId=${test.id}${action && `&action=${action}`}`,
  ]);

/** The lists of calls. Retention changes how they are counted. */
const callLists = ({ running, shadow, key, retired, team }) => ({
  ...actionsOf("Live test", running, ["results", "results&variant=challenger", "results&success=false"]),
  ...actionsOf("Shadow test", shadow, ["results", "results&variant=control", "results&variant=challenger"]),
  Requests: "/requests",
  "Requests of a key": `/requests?key_id=${key.id}&limit=20`,
  "Requests of a key last used weeks ago": `/requests?key_id=${retired.id}`,
  "Requests of a team": `/requests?team_id=${team.id}`,
});

/** Each read's path, by its name. Lists have the size of page that the dashboard asks for, or a larger one. */
function readsOf(target, call) {
  const { running, shadow, rollout, key, team, template, version } = target;
  const ofAnyTest = ["", "analysis", "timeline", "history", "health", "audit", "warnings", "effect", "page"];
  const plain = `auth/session organizations organization members invitations access-tokens teams providers prices metrics prompts
    openapi.json refusals audit webhook/deliveries savings savings/total suggested-test traffic analytics/former-models
    keys?limit=50 keys?limit=50&search=key models?limit=50 ab-tests?limit=5 ab-tests?live=true
    refusals?cause=model_not_found audit?subject_kind=test suggested-test?model=large traffic?model=large&variant_models=small
    requests?range=1h requests?range=365d requests?offset=5000 requests?model=small requests?model=judge&purpose=judge
    requests?variant=control requests?success=false requests?purpose=shadow requests?search=user-7
    analytics?range=1h analytics?range=24h analytics?range=365d analytics?model=small analytics?purpose=shadow`;
  return {
    ...each(plain.split(/\s+/), (path) => [path, `/${path}`]),
    ...each(GROUPINGS, (grouping) => [
      `Analytics by ${grouping}`,
      `/analytics?group_by=${grouping}&limit=50`,
    ]),
    "Analytics of a key": `/analytics?key_id=${key.id}`,
    "Analytics of a team": `/analytics?team_id=${team.id}`,
    "Analytics of a test": `/analytics?test_id=${running.id}&group_by=variant`,
    ...actionsOf("Live test", running, [...ofAnyTest, "assignment&unit=user-7", "effect&of=pause"]),
    ...actionsOf("Shadow test", shadow, [...ofAnyTest, "samples"]),
    "Shadow test: review": `/reviews?testId=${shadow.id}`,
    ...actionsOf("Rollout", rollout, ["", "rollout"]),
    ...callLists(target),
    "Requests of a test": `/requests?test_id=${running.id}`,
    "Search for a request id": `/requests?search=${call.id}`,
    "Search for a reply's id": `/requests?search=${call.provider_response_id}`,
    "One request": `/requests/${call.id}`,
    "Refusals of a key": `/refusals?key_id=${key.id}`,
    "Audit of a key": `/audit?subject_id=${key.id}`,
    Routing: `/routing?key_id=${key.id}&model=large&user=user-7`,
    "A prompt's versions": `/prompts/${template.id}/versions`,
    "A prompt's uses": `/prompts/${template.id}/uses`,
    "A prompt's suggested test": `/suggested-test?version=${version.id}`,
  };
}

/** So that a new route or action cannot be forgotten here. */
function requireEveryRead(paths) {
  const timedHere = paths.map((path) => {
    const [route, search] = path.replace(/\/[0-9a-f-]{36}/, "/{id}").split("?");
    return `${route} ${new URLSearchParams(search).get("action") ?? ""}`;
  });
  const missing = OPERATIONS.filter(({ route }) => route.startsWith("GET /api/"))
    .map(({ route, action = "" }) => `${route.slice("GET /api".length)} ${action}`)
    .filter((read) => !timedHere.includes(read) && !NOT_TIMED.includes(read));
  if (missing.length > 0) throw new Error(`These reads are not timed: ${missing.join(", ")}`);
}

/** The median time at both sizes, which take turns. */
async function timeRead(targets, paths, rounds) {
  const times = [[], []];
  for (let round = 0; round < WARM_UP + rounds; round++)
    for (const size of round % 2 ? [0, 1] : [1, 0])
      times[size].push(await timed(() => targets[size].org.get(paths[size])));
  return times.map((taken) => median(taken.slice(WARM_UP)));
}

async function timeReads(title, targets, paths) {
  const medians = new Map();
  for (const name of Object.keys(paths[0])) {
    const pair = paths.map((ofSize) => ofSize[name]);
    const [small, large] = await timeRead(targets, pair, ROUNDS);
    medians.set(
      name,
      large / small > CLOSER_LOOK.above ? await timeRead(targets, pair, CLOSER_LOOK.rounds) : [small, large],
    );
  }
  const rows = [...medians].map(([name, [small, large]]) => [name, small, large, large / small]);
  printTable(`${title}, in ms`, ["Read", "A tenth", "Full size", "Ratio"], rows);
  const [worst, ...others] = rows.toSorted((one, other) => other[3] - one[3]);
  for (const [name, , , ratio] of [worst, ...others.filter((row) => row[3] > GOAL)])
    atMost(`${title}, the worst of ${rows.length} against a tenth: ${name}`, ratio, GOAL);
  return medians;
}

// For four reads, a scan of the raw rows that gives the same figures.
const SCANS = {
  "Live test: rollup":
    "SELECT variant_name, count(*), count(DISTINCT unit_digest), avg(latency_ms), sum(cost_nanos), sum(input_tokens + output_tokens) FROM splitlane.requests WHERE test_id = $1 GROUP BY 1",
  "Live test: analysis": `SELECT variant_name, count(*), sum(y), sum(m), sum(y * y), sum(m * m), sum(y * m) FROM (
       SELECT variant_name, sum(cost_nanos) AS y, count(cost_nanos) AS m FROM splitlane.requests WHERE test_id = $1 GROUP BY variant_name, unit_digest) units GROUP BY 1`,
  "Live test: results": "SELECT count(*) FROM splitlane.requests WHERE test_id = $1",
  "Analytics by model":
    "SELECT date_trunc('day', created_at), served_model, count(*), sum(cost_nanos), sum(input_tokens), avg(latency_ms) FROM splitlane.requests WHERE test_id = $1 GROUP BY 1, 2",
};

const oldCallOf = async ({ org, retired }) =>
  (await org.get(`/requests?key_id=${retired.id}&limit=1`)).data[0];

/** Every read of the dashboard at two sizes. It ends by removing the oldest calls of both. */
export async function reads(tenth, full) {
  const targets = [tenth, full];
  const paths = await Promise.all(targets.map(async (target) => readsOf(target, await oldCallOf(target))));
  requireEveryRead(Object.values(paths[0]));
  const medians = await timeReads("Reads", targets, paths);
  for (const [name, scan] of Object.entries(SCANS)) {
    const scanned = await timed(() => query(full.databaseUrl, scan, [full.running.id]));
    atLeast(`${name}: speed against a scan`, scanned / medians.get(name)[1], 10);
  }
  await Promise.all(targets.map((target) => target.removeOldest()));
  await timeReads("Reads after retention", targets, targets.map(callLists));
}
