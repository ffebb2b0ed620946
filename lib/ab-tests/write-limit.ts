import { throttle } from "@/lib/auth/throttle";
import { readJson } from "@/lib/http/read-input";
import type { Actor } from "@/lib/organizations/actor";
import { allows } from "@/lib/stored-tests/lifecycle";
import { requireTest } from "@/lib/stored-tests/rows";
import { PauseOptions } from "@/lib/stored-tests/schema";
import { targetOf } from "./router";

/** Whether this is a pause or an end of a rollout that would take a test out of traffic. */
async function stopsTraffic(org: Actor, request: Request): Promise<boolean> {
  const { id, action } = targetOf(request);
  if (request.method !== "POST" || (action !== "pause" && action !== "end_rollout")) return false;
  if (action === "pause" && (await readJson(request.clone(), PauseOptions)).mode !== "stop") return false;
  return allows(await requireTest(org.services.prisma, org.id, id), action);
}

/** Counts a write, or throws 429. One that stops traffic is never refused: it may be what ends an incident. */
export async function limitWrites(org: Actor, request: Request): Promise<void> {
  const limit = {
    name: `ab-tests:${org.id}`,
    uses: 20,
    seconds: 60,
    message: "A/B tests can be changed 20 times a minute.",
  };
  await throttle(org.services, limit).catch(async (refusal: unknown) => {
    if (!(await stopsTraffic(org, request).catch(() => false))) throw refusal;
  });
}
