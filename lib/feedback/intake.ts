import { setTimeout as sleep } from "node:timers/promises";
import { Batcher } from "@/lib/db/batcher";
import type { Sql } from "@/lib/db/sql";
import type { Caller } from "@/lib/gateway/callers/config";
import { GatewayError, tryAgainShortly, unavailable } from "@/lib/http/gateway-error";
import { decodeBody } from "@/lib/json/scan";
import { sumOf } from "@/lib/values/sum-of";
import { readItems } from "./read-items";
import { recordFeedback, type Submission } from "./record";
import type { FeedbackReply } from "./schema";

/** With this many of an organization's items waiting, more get 429. */
const MAX_WAITING_ITEMS = 2000;
/**
 * After a batch of this many items, the database is left to calls for a multiple of the time that it took. Each request's
 * first item does not count, since a request of one item costs less than a call.
 */
const BULK_ITEMS = 100;
const REST_FACTOR = 3;

interface Queue {
  waitingItems: number;
  batcher: Batcher<Submission, FeedbackReply | GatewayError>;
}

/** Takes each organization's feedback one batch at a time, so that a flood of it cannot slow calls or other organizations. */
export class FeedbackIntake {
  private readonly queues = new Map<string, Queue>();

  /** `isCatchingUp` says whether some process may still have calls in its spool. */
  constructor(
    private readonly sql: Sql,
    private readonly isCatchingUp: () => boolean = () => false,
  ) {}

  async take(caller: Caller, body: Uint8Array, at: Date): Promise<FeedbackReply> {
    const queue = this.queueOf(caller.orgId);
    if (queue.waitingItems >= MAX_WAITING_ITEMS) {
      const message = "Feedback is coming faster than it can be stored. Send one batch at a time.";
      throw new GatewayError("rate_limit_exceeded", message, { headers: { "retry-after": "1" } });
    }
    const items = readItems(decodeBody(body), caller.config.feedbackMetrics);
    queue.waitingItems += items.length;
    const reply = await queue.batcher
      .submit({ caller, items, at })
      .finally(() => (queue.waitingItems -= items.length))
      .catch(unavailable);
    const missesCalls =
      reply instanceof GatewayError ? reply.code === "not_found" : reply.recorded < items.length;
    if (missesCalls && this.isCatchingUp())
      throw tryAgainShortly("Calls from an outage are still being recorded.");
    if (reply instanceof GatewayError) throw reply;
    return reply;
  }

  private queueOf(orgId: string): Queue {
    const queue = this.queues.get(orgId) ?? { waitingItems: 0, batcher: this.pacedBatcher() };
    this.queues.set(orgId, queue);
    return queue;
  }

  private pacedBatcher(): Queue["batcher"] {
    let restUntil = 0;
    return new Batcher(async (submissions) => {
      if (restUntil > performance.now()) await sleep(restUntil - performance.now());
      const start = performance.now();
      const replies = await recordFeedback(this.sql, submissions);
      const end = performance.now();
      if (sumOf(submissions, ({ items }) => items.length - 1) >= BULK_ITEMS)
        restUntil = end + REST_FACTOR * (end - start);
      return replies;
    });
  }
}
