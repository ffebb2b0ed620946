import { getHeapStatistics } from "node:v8";

/** The rest of the heap is for the process itself. */
const SHARE_OF_HEAP = 0.8;
/** A claim up to this size does not wait behind larger ones, and may go a little past the budget. */
const MODEST_BYTES = 8 * 1024 * 1024;
const MODEST_EXTRA = 0.1;
const WAIT_MS = 2000;

/** Part of the budget, held by one request. */
export interface MemoryClaim {
  /** Says whether the claim now has this size. To grow, it may wait briefly for room. */
  resize(bytes: number): Promise<boolean>;
  /** Makes it at most this size. Zero gives it all back. */
  shrink(bytes: number): void;
}

/** One budget for all that the open requests keep in memory. */
export class MemoryBudget {
  used = 0;
  /** Each tries to take what it waits for, and says whether it could. */
  private readonly waiting = new Set<() => boolean>();

  constructor(readonly total = SHARE_OF_HEAP * getHeapStatistics().heap_size_limit) {}

  claim(): MemoryClaim {
    let held = 0;
    const shrink = (bytes: number) => {
      if (bytes >= held) return;
      this.used -= held - bytes;
      held = bytes;
      for (const tryToGrow of this.waiting) tryToGrow();
    };
    const grow = (bytes: number) => {
      const limit = bytes <= MODEST_BYTES ? this.total * (1 + MODEST_EXTRA) : this.total;
      if (this.used - held + bytes > limit) return false;
      this.used += bytes - held;
      held = bytes;
      return true;
    };
    return {
      shrink,
      resize: async (bytes) => {
        shrink(bytes);
        return (
          bytes === held || grow(bytes) || (bytes <= this.total && (await this.waitUntil(() => grow(bytes))))
        );
      },
    };
  }

  private waitUntil(succeeds: () => boolean): Promise<boolean> {
    return new Promise((resolve) => {
      const end = (result: boolean) => {
        clearTimeout(deadline);
        this.waiting.delete(attempt);
        resolve(result);
        return result;
      };
      const attempt = () => succeeds() && end(true);
      const deadline = setTimeout(() => end(false), WAIT_MS);
      this.waiting.add(attempt);
    });
  }
}
