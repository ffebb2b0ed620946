import { getHeapStatistics } from "node:v8";

/** The rest of the heap is for the process itself. */
const SHARE_OF_HEAP = 0.8;
/** A claim up to this size does not wait behind larger ones, and may go a little past the budget. */
const MODEST_BYTES = 8 * 1024 * 1024;
const MODEST_EXTRA = 0.1;
/** Large uploads together get at most this much, so that there is room left to work on one that has arrived. */
const SHARE_FOR_UPLOADS = 1 / 3;
const LARGE_UPLOAD_BYTES = 1024 * 1024;
const WAIT_MS = 2000;

/** Part of the budget, held by one request. */
export interface MemoryClaim {
  /** Says whether the claim now has this size. To grow, it may wait briefly for room. */
  resize(bytes: number, purpose?: "upload"): Promise<boolean>;
  /** Makes it at most this size. Zero gives it all back. */
  shrink(bytes: number): void;
}

/** One budget for all that the open requests keep in memory. */
export class MemoryBudget {
  used = 0;
  private uploading = 0;
  /** Each tries to take what it waits for, and says whether it could. */
  private readonly waiting = new Set<() => boolean>();

  constructor(readonly total = SHARE_OF_HEAP * getHeapStatistics().heap_size_limit) {}

  claim(): MemoryClaim {
    let held = 0;
    let heldForUpload = 0;
    const take = (bytes: number, forUpload: number) => {
      const freesSome = bytes < held || forUpload < heldForUpload;
      this.used += bytes - held;
      this.uploading += forUpload - heldForUpload;
      [held, heldForUpload] = [bytes, forUpload];
      if (freesSome && this.waiting.size > 0)
        queueMicrotask(() => this.waiting.forEach((attempt) => attempt()));
    };
    const tryToTake = (bytes: number, forUpload: number) => {
      const limit = bytes <= MODEST_BYTES ? this.total * (1 + MODEST_EXTRA) : this.total;
      const otherUploads = this.uploading - heldForUpload;
      if (bytes > held && this.used - held + bytes > limit) return false;
      if (forUpload > 0 && otherUploads > 0 && otherUploads + forUpload > SHARE_FOR_UPLOADS * this.total)
        return false;
      take(bytes, forUpload);
      return true;
    };
    return {
      shrink: (bytes) => void (bytes < held && take(bytes, 0)),
      resize: async (bytes, purpose) => {
        const attempt = () =>
          tryToTake(bytes, purpose === "upload" && bytes > LARGE_UPLOAD_BYTES ? bytes : 0);
        return attempt() || (bytes <= this.total && (await this.waitUntil(attempt)));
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
