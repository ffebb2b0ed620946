import { twoVariants } from "./organization";
import { inParallel } from "./wait";

/** The challenger costs a third of the control. */
export const THIRD_OF_THE_PRICE = {
  large: { pricing: { input: 3, output: 15 } },
  small: { pricing: { input: 1, output: 5 } },
};

/** Simulated end users. Each calls `large`, and likes each variant's answers at the rate that `approval` gives. */
export async function visit(app, { users, calls = 1, approval, from = 0 }) {
  const replies = await inParallel(users * calls, 32, async (index) => {
    const user = `user-${from + (index % users)}`;
    const { id, variant } = await app.chat("large", { user });
    return { id, variant, user };
  });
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
