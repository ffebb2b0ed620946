import { assign } from "@/lib/gateway/selection/assign";
import { twoVariants } from "./organization";
import { copyCalls } from "./seed";
import { inParallel } from "./wait";

/** The challenger costs a third of the control. */
export const THIRD_OF_THE_PRICE = {
  large: { pricing: { input: 3, output: 15 } },
  small: { pricing: { input: 1, output: 5 } },
};

const callersOf = ({ users, calls = 1, from = 0 }) =>
  Array.from({ length: users * calls }, (_, index) => `user-${from + (index % users)}`);

async function callAs(app, user) {
  const { id, variant } = await app.chat("large", { user });
  return { id, variant, user };
}

/** Gives each call a thumbs-up or down, so that each variant is liked at the rate that `approval` gives. */
export async function rate(app, replies, approval) {
  const counts = {};
  // Evenly spread in place of random, so that no run is unlucky.
  const ratings = replies.flatMap(({ id, variant }) => {
    counts[variant] = (counts[variant] ?? 0) + 1;
    return approval?.[variant]
      ? {
          metric: "thumbs_up",
          request_id: id,
          value: (counts[variant] * 0.618_033_988_7) % 1 < approval[variant],
        }
      : [];
  });
  while (ratings.length > 0) {
    const reply = await app.post("/feedback", ratings.splice(0, 1000));
    if (reply.status !== 200) throw new Error(reply.text);
  }
}

/** Simulated end users. Each makes `calls` calls to `large`, and rates the answers if there is an `approval`. */
export async function visit(app, audience) {
  const callers = callersOf(audience);
  const replies = await inParallel(callers.length, 32, (index) => callAs(app, callers[index]));
  await rate(app, replies, audience.approval);
  return replies;
}

/**
 * Leaves the rows that `visit` would, for a test that is not about the calls themselves. Calls are real
 * until each variant has had one, and the rest are copies of those. Without PostgreSQL all are real.
 */
export async function seedVisit({ databaseUrl }, app, running, audience) {
  if (!databaseUrl) return visit(app, audience);
  const callers = callersOf(audience);
  const variants = new Set(callers.map((user) => assign({ ...running, trafficShare: 1 }, user).variant));
  const [real, originals] = [[], new Map()];
  while (originals.size < variants.size) {
    const reply = await callAs(app, callers[real.length]);
    if (!reply.variant) throw new Error("A call did not enter the test");
    real.push(reply);
    originals.set(reply.variant, reply.id);
  }
  const copies = await copyCalls(databaseUrl, running, [...originals.values()], callers.slice(real.length));
  const replies = [...real, ...copies];
  await rate(app, replies, audience.approval);
  return replies;
}

export const startCostTest = (org, goal = {}, fields = {}) =>
  org.startTest({
    model: "large",
    assignment_unit: "end_user",
    variants: twoVariants("large", "small"),
    goal: { min_hours: 0, ...goal },
    ...fields,
  });
