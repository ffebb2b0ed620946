import { setTimeout as sleep } from "node:timers/promises";
import { log } from "@/lib/system/log";
import { Batcher } from "./batcher";
import { isOrganizationLocked } from "./errors";

const TRIES = 7;
/** Between tries the connection is free for other organizations. */
const PAUSE_MS = 200;

/**
 * A batcher for statements that lock a row of each organization in the batch, and soon give up if one
 * is locked already. All organizations share a batch until that happens. Then each goes on in a batch
 * of its own until a statement succeeds, so only the one whose row is locked has to wait.
 */
export class OrganizationBatcher<Item, Result> {
  private readonly shared: Batcher<Item, Result>;
  private readonly apart = new Map<string | null, Batcher<Item, Result>>();
  private readonly logged = new Set<string | null>();

  constructor(private readonly run: (items: Item[]) => Promise<Result[]>) {
    this.shared = new Batcher(run);
  }

  /** `orgId` is null for an item that needs no lock. Rejects if the row stays locked for about two seconds. */
  submit(orgId: string | null, item: Item): Promise<Result> {
    return (
      this.apart.get(orgId)?.submit(item) ??
      this.shared.submit(item).catch((error: unknown) => {
        if (!isOrganizationLocked(error)) throw error;
        return this.ownBatcher(orgId).submit(item);
      })
    );
  }

  private ownBatcher(orgId: string | null): Batcher<Item, Result> {
    const batcher = this.apart.get(orgId) ?? new Batcher((items: Item[]) => this.runApart(orgId, items));
    this.apart.set(orgId, batcher);
    return batcher;
  }

  private async runApart(orgId: string | null, items: Item[]): Promise<Result[]> {
    for (let tries = 1; ; tries++) {
      try {
        const results = await this.run(items);
        this.apart.delete(orgId);
        this.logged.delete(orgId);
        return results;
      } catch (error) {
        if (!isOrganizationLocked(error)) throw error;
        if (tries === TRIES) {
          if (!this.logged.has(orgId))
            log.warn({ orgId }, "An organization's account stays locked, so its metered calls are refused");
          this.logged.add(orgId);
          throw error;
        }
        await sleep(PAUSE_MS);
      }
    }
  }
}
