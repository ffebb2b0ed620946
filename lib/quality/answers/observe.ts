import type { CallRow } from "@/lib/call-rows/columns";
import type { CallEnded } from "@/lib/gateway/call";
import type { ModelRoute } from "@/lib/gateway/callers/config";
import { checkAnswer } from "../checks/check-answer";
import type { Expectation } from "../checks/expectation";
import type { CheckSchema } from "../checks/schema-check";
import type { Side } from "../content";
import { readAnswer } from "./read-answer";

/** How one call turned out. It holds none of the call's own text. */
export interface Observed {
  row: CallRow;
  model: ModelRoute;
  side: Side;
  /** Null unless the answer was checked. */
  isInvalid: boolean | null;
}

const FAILURES = {
  provider_error: "The provider failed",
  timeout: "The provider did not answer in time",
  client_aborted: "The caller left",
};

/**
 * `streamed` is what a transcript heard of the reply. This is not `async` on purpose: an async function keeps
 * its arguments while it waits, so the whole call would stay in memory until its answer had been checked.
 */
export function observe(
  { call, execution: { last }, row }: CallEnded,
  streamed: string[] | null,
  expectation: Expectation | null,
  checkSchema: CheckSchema,
): Promise<Observed> {
  const { model } = last.attempt;
  if (row.outcome !== "success") {
    const failure =
      FAILURES[row.outcome] + (last.status && last.status >= 300 ? ` with status ${last.status}` : "");
    return Promise.resolve({ row, model, side: { answer: null, failure, invalid: null }, isInvalid: null });
  }
  const text = streamed && streamed.join("") + last.body.toString();
  const answer = text === null ? null : readAnswer(call.plan.request.format, text, last.started);
  const checking = answer && expectation && checkAnswer(expectation, answer, checkSchema);
  return Promise.resolve(checking).then((checked) => ({
    row,
    model,
    side: { answer, failure: null, invalid: checked?.problem ?? null },
    isInvalid: checked ? checked.problem !== null : null,
  }));
}
