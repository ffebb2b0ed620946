import { LRUCache } from "lru-cache";
import type { Sql } from "@/lib/db/sql";
import { type UnitInTest, unitsWithResults } from "@/lib/totals/known-units";
import { Batcher } from "./batcher";
import type { Caller, RoutedVariant } from "./config";
import { invalidRequest, unavailable, Unservable } from "./gateway-error";
import type { Asked } from "./planning/asked";
import { type Plan, planCall } from "./planning/plan";
import type { CountExclusion } from "./recording/exclusions";
import { type Candidate, type Placement, select, selectRollout } from "./selection/select";

const STREAM_REFUSAL =
  "streaming requests cannot enter an A/B test until completion telemetry is available. " +
  'Run the test with streaming set to "measure" to let them in.';

export interface Placed {
  placement: Placement | null;
  plan: Plan;
}

export interface Placing {
  requestId: string;
  caller: Caller;
  asked: Asked;
  assignmentKey: string | null;
  /** False for the playground, whose calls leave no trace in a test. */
  counted: boolean;
}

/** Runs the pure selection, and does the reading and counting that it leaves to its caller. */
export class Placer {
  /** A unit that has a result always will, so only "yes" is remembered. */
  private readonly knownUnits = new LRUCache<string, true>({ max: 100_000 });
  private readonly lookUps: Batcher<UnitInTest, boolean>;

  constructor(
    sql: Sql,
    private readonly countExclusion: CountExclusion,
  ) {
    this.lookUps = new Batcher((units) => unitsWithResults(sql, units));
  }

  async place({ requestId, caller, asked, assignmentKey, counted }: Placing): Promise<Placed> {
    const { config, orgId } = caller;
    const plans = new Map<RoutedVariant, Plan>();
    const candidate: Candidate = {
      model: asked.lookupName,
      stream: asked.stream,
      identities: { key: caller.keyId, end_user: asked.endUser, custom: assignmentKey, request: requestId },
      obstacle(variant, control) {
        try {
          plans.set(variant, planCall(asked, config, { variant, control }));
          return null;
        } catch (error) {
          if (error instanceof Unservable) return error.reason;
          throw error;
        }
      },
    };
    const placed = (placement: Placement | null): Placed => ({
      placement,
      plan: (placement && plans.get(placement.variant)) ?? planCall(asked, config, null),
    });
    if (!asked.format.entersTests) return placed(null);

    const selection = select(config, candidate);
    if (selection.outcome === "entered") {
      if (!selection.frozen || (await this.hasResult(orgId, selection.placement)))
        return placed(selection.placement);
    } else if (selection.exclusion && counted) {
      await this.countExclusion(orgId, selection.exclusion);
    }
    if (selection.outcome === "refused") throw invalidRequest(STREAM_REFUSAL);
    return placed(selectRollout(config, candidate));
  }

  private async hasResult(orgId: string, { testId, unit }: Placement & { kind: "test" }): Promise<boolean> {
    if (!unit) return false;
    if (this.knownUnits.has(unit.digest)) return true;
    const known = await this.lookUps.submit({ orgId, testId, digest: unit.digest }).catch(unavailable);
    if (known) this.knownUnits.set(unit.digest, true);
    return known;
  }
}
