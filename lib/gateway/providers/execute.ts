import type { Dispatcher } from "undici";
import type { Clock } from "@/lib/system/clock";
import type { Attempt } from "../planning/attempt";
import { fallbacksOf, type Plan } from "../planning/plan";
import { attemptOnce, type AttemptResult, blankResult, type Recipient } from "./attempt-once";
import { Cooldowns } from "./cooldowns";
import { providerFailed } from "./failures";

export interface Execution {
  /** In order. There is always at least one. */
  attempts: AttemptResult[];
  /** The attempt whose answer or failure stands. */
  last: AttemptResult;
}

/** What calls to providers share. */
export interface Outbound {
  agent: Dispatcher;
  /** Makes a new connection for each call. */
  freshAgent: Dispatcher;
  cooldowns: Cooldowns;
  clock: Clock;
}

function passedOver(attempt: Attempt): AttemptResult {
  attempt.body = null;
  const result = blankResult(attempt);
  result.outcome = "provider_error";
  result.failure = providerFailed(
    attempt.model.provider,
    "has been failing, and was passed over",
    "cooling_down",
  );
  result.endedAt = result.startedAt;
  return result;
}

/**
 * Tries the model and then its fallbacks, for as long as nothing has gone out. A model that is cooling
 * down goes last. It never throws. With no recipient, a stream is read to its end and measured all the same.
 */
export async function execute(
  { agent, freshAgent, cooldowns, clock }: Outbound,
  plan: Plan,
  recipient: Recipient | null,
): Promise<Execution> {
  const attempts: AttemptResult[] = [];
  const cooling: Attempt[] = [];
  let fallbacks: Generator<Attempt, void> | undefined;
  const nextFallback = () => (fallbacks ??= fallbacksOf(plan)).next().value ?? undefined;

  for (let attempt = plan.first; ;) {
    const instead = cooldowns.passesOver(attempt.model) && nextFallback();
    if (instead) {
      attempts.push(passedOver(attempt));
      cooling.push(attempt);
      attempt = instead;
      continue;
    }

    const begunAt = clock.now();
    let last = await attemptOnce(agent, plan, attempt, recipient);
    if (last.failure?.reason === "idle_connection_closed" && !recipient?.sink.left) {
      attempts.push(last);
      last = await attemptOnce(freshAgent, plan, attempt, recipient);
    }
    attempts.push(last);
    cooldowns.note(last, begunAt);

    const mayGoOn = last.failure && !last.started && !recipient?.sink.left;
    // A model that was passed over has not had its say, whatever its fallback thinks of the call.
    const next = mayGoOn && ((last.failure?.triesFallback && nextFallback()) || cooling.shift());
    if (!next) return { attempts, last };
    attempt = next;
  }
}
