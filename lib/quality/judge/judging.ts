// The job `judge_test`. Each run takes a test's oldest waiting pairs, sends the probes that are due, and then judges them.
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import type { TestRef } from "@/lib/db/test-batcher";
import type { RoutedTest } from "@/lib/gateway/callers/config";
import { hasClearlyFailed } from "@/lib/scores/judge-trust";
import type { JudgeCounts } from "@/lib/scores/schema";
import { msAfter } from "@/lib/system/clock";
import { GRAIN_MS } from "@/lib/totals/schema";
import type { SampleContent } from "../content";
import type { QualityParts } from "../parts";
import { badnessOf } from "../samples/choose-samples";
import { askJudge, JudgeFailed, JudgeNotAsked } from "./ask-judge";
import { givesWay } from "./giving-way";
import { type Judged, JudgmentStore, type Waiting } from "./judgment-store";
import { type Asker, judgeAnswer, type Judgment, judgePair, sendProbe } from "./judgments";
import { ProbeMaker, type Real } from "./probes";

/** Each is up to two calls. */
const AT_ONCE = 8;
/** After this many in a row with no reply, the judge's provider is taken to be down. */
const MOST_UNANSWERED = 16;
export const REST_MS = 15 * GRAIN_MS.minute;
const FOR_EVER = new Date("9999-01-01");
const RETRY_MS = 1000;

/** What a process remembers of a test between runs. */
interface Memory {
  probes: ProbeMaker;
  unanswered: number;
  /** The scoreboard's count when this began. Answers from before a deletion must not be used again. */
  deletions: number;
}

/** Why a run sends nothing more. The waiting pairs are given up, unless it is only to go on later. */
type Halt = "later" | "no_money" | "provider_down" | "failed";

function failure(error: unknown, count: "failed" | "failed_probes"): Partial<JudgeCounts> {
  if (!(error instanceof JudgeFailed)) throw error;
  return { [count]: 1, unreadable: Number(error.kind === "unreadable") };
}

/** In a live test, only the control's own calls have an answer of the control. */
function realOf({ id, control_id, unit_digest, variant_name, content }: Waiting, test: RoutedTest): Real[] {
  const side = content?.control ?? (variant_name === test.variants[0]?.name ? content?.variant : null);
  if (!content || !side?.answer || side.invalid) return [];
  return [
    {
      callId: control_id ?? id,
      unitDigest: unit_digest,
      conversation: content.conversation,
      answer: side.answer,
    },
  ];
}

function judgeContent(
  asker: Asker,
  { conversation, control, variant, equal }: SampleContent,
): Promise<Judgment> {
  if (equal) return Promise.resolve({ value: 0, reason: "", counts: {} });
  if (!variant.answer || control?.answer === null) return Promise.reject(new JudgeFailed("unanswered"));
  return control
    ? judgePair(asker, conversation, control.answer, variant.answer)
    : judgeAnswer(asker, conversation, variant.answer);
}

export class Judging {
  private readonly store: JudgmentStore;
  private readonly memories = new LRUCache<string, Memory>({
    max: 100,
    ttl: GRAIN_MS.day,
    ttlAutopurge: true,
  });

  constructor(private readonly parts: QualityParts) {
    this.store = new JudgmentStore(parts);
  }

  /** Gives the time until the next run, or null if nothing waits. */
  async run(ref: TestRef): Promise<number | null> {
    const counts = await this.store.counts(ref);
    if (counts && givesWay(counts, this.parts.clock.now())) return RETRY_MS;
    const waiting = await this.store.waiting(ref);
    if (waiting.length === 0 || !counts) return null;
    const config = await this.parts.gateway.configOf(ref.orgId);
    const test = config.openTests.get(ref.testId);
    if (!test?.judge || waiting.some(({ content }) => content === null)) {
      await this.store.dropAll(ref, null);
      return null;
    }

    const judge = { ...ref, config, model: test.judge.model };
    const asker: Asker = {
      kind: test.kind,
      rubric: test.judge.rubric ?? null,
      ask: (messages, read) => askJudge(this.parts, judge, messages, read),
    };
    let memory = this.memories.get(test.id);
    if (memory?.deletions !== counts.deletions) {
      memory = { probes: new ProbeMaker(), unanswered: memory?.unanswered ?? 0, deletions: counts.deletions };
      this.memories.set(test.id, memory);
    }

    const probes = memory.probes
      .dueFrom(
        waiting.flatMap((pair) => realOf(pair, test)),
        counts,
      )
      .map((probe) => async () => ({
        id: null,
        judgment: null,
        counts: await sendProbe(asker, probe).catch((error: unknown) => failure(error, "failed_probes")),
      }));
    const judgments = waiting.map((pair) => () => this.judge(asker, test, pair));
    const halt = (await this.runAll(ref, memory, probes)) ?? (await this.runAll(ref, memory, judgments));
    if (halt === null || halt === "later") return halt ? RETRY_MS : 0;

    const restUntil = {
      no_money: null,
      provider_down: msAfter(this.parts.clock.now(), REST_MS),
      failed: FOR_EVER,
    };
    await this.store.dropAll(ref, restUntil[halt]);
    this.memories.delete(test.id);
    return null;
  }

  private async judge(asker: Asker, test: RoutedTest, { id, content }: Waiting): Promise<Judged> {
    try {
      if (!content) throw new JudgeFailed("unanswered");
      const { value, reason, counts } = await judgeContent(asker, content);
      const lost = test.kind === "shadow" ? Math.max(0, -value) : 1 - value;
      const sample = test.keepSamplesDays > 0 && {
        content_sealed: this.parts.vault.seal(JSON.stringify({ ...content, reason: reason || null })),
        badness: badnessOf(content, lost),
      };
      return { id, judgment: value, counts, ...sample };
    } catch (error) {
      return { id, judgment: null, counts: failure(error, "failed") };
    }
  }

  /** Each result is written at once or with the next batch, so a crash costs little more than the calls that were open. */
  private async runAll(ref: TestRef, memory: Memory, tasks: (() => Promise<Judged>)[]): Promise<Halt | null> {
    const state: { halt: Halt | null } = { halt: null };
    const haltOn = (error: unknown) => {
      const isOutOfMoney =
        error instanceof JudgeNotAsked && (error.reason === "spend_limit" || error.reason === "low_credits");
      state.halt ??= isOutOfMoney ? "no_money" : "later";
      if (!(error instanceof JudgeNotAsked)) throw error;
    };
    const ask = async (task: () => Promise<Judged>) => {
      const judged = !state.halt && (await task().catch(haltOn));
      if (!judged) return null;
      const { failed, failed_probes, unreadable } = judged.counts;
      if ((failed ?? failed_probes) && !unreadable) memory.unanswered++;
      else if (Object.keys(judged.counts).length > 0) memory.unanswered = 0;
      if (memory.unanswered >= MOST_UNANSWERED) state.halt ??= "provider_down";
      return judged;
    };
    const write = async (judged: Judged) => {
      const counts = await this.store.write(ref, judged);
      if (!counts || hasClearlyFailed(counts)) state.halt = "failed";
    };
    const limit = pLimit(AT_ONCE);
    // The next question does not wait for the last one's result to be written, so results can share a statement.
    const runs = tasks.map(async (task) => {
      const judged = await limit(ask, task);
      if (judged) await write(judged).catch(haltOn);
    });
    await Promise.allSettled(runs);
    await Promise.all(runs);
    return state.halt;
  }
}
