import { randomInt } from "node:crypto";
import { APPROVAL, USUAL_APPROVAL } from "./features";

const NEWCOMER_SHARE = 0.4;
const REMEMBERED_CALLS = 5000;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** The simulated users of one feature. */
export class Audience {
  private readonly recentCallers: number[] = [];
  private readonly ratings = new Map<string, number>();
  private size = 0;
  private calls = 0;

  /** A newcomer, or whoever made some recent call. The busy get busier, which gives a heavy tail. */
  nextCaller(): number {
    const isNew = this.size === 0 || Math.random() < NEWCOMER_SHARE;
    const returning = isNew ? undefined : this.recentCallers[randomInt(this.recentCallers.length)];
    const caller = returning ?? ++this.size;
    this.recentCallers[this.calls++ % REMEMBERED_CALLS] = caller;
    return caller;
  }

  /** Evenly spread draws stand in for random ones, so that bad luck never holds up the demo's verdicts. */
  likes(variant: string): boolean {
    const count = (this.ratings.get(variant) ?? 0) + 1;
    this.ratings.set(variant, count);
    return (count * GOLDEN_RATIO) % 1 < (APPROVAL.get(variant) ?? USUAL_APPROVAL);
  }
}
