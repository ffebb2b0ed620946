export interface Scenario {
  metric: "cost" | "error_rate";
  challengerShare: number;
  /** The Pareto shape of how active users are. */
  tail: number;
  /** The challenger's true mean as a multiple of the control's: 1 in an A/A test. */
  effect: number;
}

const SPLITS = [0.5, 0.1];
const HEAVY_TAIL = 1.5;
const EXTREME_TAIL = 1.1;

export const NULL_SCENARIOS: Scenario[] = (["cost", "error_rate"] as const).flatMap((metric) =>
  [HEAVY_TAIL, EXTREME_TAIL].flatMap((tail) =>
    SPLITS.map((challengerShare) => ({ metric, challengerShare, tail, effect: 1 })),
  ),
);

const EFFECTS = [
  { metric: "cost", effect: 1 / 3 },
  { metric: "cost", effect: 0.7 },
  { metric: "error_rate", effect: 3 },
] as const;

export const EFFECT_SCENARIOS: Scenario[] = EFFECTS.flatMap((effect) =>
  SPLITS.map((challengerShare) => ({ ...effect, challengerShare, tail: HEAVY_TAIL })),
);
