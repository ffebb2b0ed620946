// Where checks, mirrors, replay and the judge attach to a process. Nothing here runs before a call's reply has gone.
import { isLoggedOnce } from "@/lib/db/breaker";
import type { TestRef } from "@/lib/db/test-batcher";
import type { Call, CallEnded, Following } from "@/lib/gateway/call";
import { promptFor } from "@/lib/gateway/planning/prompt";
import { log } from "@/lib/system/log";
import { observe, type Observed } from "./answers/observe";
import { Transcripts } from "./answers/transcript";
import { type Expectation, expectationOf } from "./checks/expectation";
import { gradeCheck, gradeLive, type LiveCall } from "./grade-live";
import { Judging } from "./judge/judging";
import { Copies } from "./mirror/copies";
import { Mirror, type Mirrored, shadowsOf } from "./mirror/mirror";
import { type Graded, PairStore } from "./pairs/pair-store";
import type { QualityParts } from "./parts";
import { Replaying } from "./replay/replaying";
import { isWatched, RolloutCounter } from "./rollouts/rollout-counter";
import { SampleChooser } from "./samples/choose-samples";

/** While the database is slow, no more than this waits for it. A live test's further calls then go ungraded. */
const MAX_UNWRITTEN_BYTES = 64 * 1024 * 1024;
const BYTES_PER_GRADE = 1024;

function liveCallOf({ caller, placement, plan }: Call): LiveCall | null {
  if (placement?.kind !== "test" || !placement.unit) return null;
  const test = caller.config.openTests.get(placement.testId);
  if (!test) return null;
  const drawn = test.judge !== null && Math.random() < test.judge.share;
  const prompt = () => promptFor(plan.request, caller.config, placement.control.prompt);
  return { test, variantName: placement.variant.name, unitDigest: placement.unit.digest, drawn, prompt };
}

const refOf = ({ caller }: Call, { test }: LiveCall): TestRef => ({ orgId: caller.orgId, testId: test.id });

interface Wanted {
  live: LiveCall | null;
  shadows: Mirrored[];
  expectation: Expectation | null;
}

export class Quality {
  readonly judging: Judging;
  readonly replaying: Replaying;
  readonly pairs: PairStore;
  private readonly transcripts = new Transcripts();
  private readonly samples: SampleChooser;
  private readonly mirror: Mirror;
  private readonly rollouts: RolloutCounter;
  private readonly underWay = new Set<Promise<unknown>>();
  private unwrittenBytes = 0;
  private turn: Promise<void> | null = null;

  /** For a call that counts for a rollout, and whose answer nobody needs. */
  private readonly countingOnly: Following = {
    hear: () => {},
    end: (ended) => {
      if (ended) this.track(this.rollouts.count(ended, null));
    },
  };

  constructor(private readonly parts: QualityParts) {
    this.pairs = new PairStore(parts.sql, parts.clock);
    this.samples = new SampleChooser(parts.vault, parts.clock);
    const copies = new Copies(parts, this.transcripts, this.samples);
    this.mirror = new Mirror(parts, copies, this.pairs);
    this.rollouts = new RolloutCounter(parts.sql);
    this.judging = new Judging(parts);
    this.replaying = new Replaying(parts, copies);
  }

  /** The gateway's `CallFollower`. */
  follow(call: Call): Following | null {
    const { request } = call.plan;
    const live = liveCallOf(call);
    const hasShadows = call.caller.config.shadows.length > 0 && request.format.entersTests;
    const shadows = hasShadows ? shadowsOf(call, this.parts.gateway.identityOf) : [];
    const watched = isWatched(call);
    if (!live && shadows.length === 0 && !watched) return null;
    const isChecked = live !== null || shadows.length > 0 || call.placement?.kind === "rollout";
    const expectation = isChecked ? expectationOf(request.neutral) : null;
    const needsContent = shadows.length > 0 || live?.drawn || live?.test.keepSamplesDays;
    if (!expectation && !needsContent) return watched ? this.countingOnly : null;

    const { hear, close } = this.transcripts.open();
    return {
      hear,
      end: (ended) => {
        const streamed = close();
        if (!ended) return;
        const afterReply = () => {
          const observing = observe(ended, streamed, expectation, this.parts.checkSchema);
          return live && !needsContent && !watched
            ? this.storeCheck(refOf(call, live), live.variantName, live.unitDigest, observing)
            : this.useAnswer(ended, observing, { live, shadows, expectation });
        };
        this.track(this.nextTurn().then(afterReply));
      },
    };
  }

  /** Gives up the calls that are open, and waits until all that is known has been written. */
  async close(): Promise<void> {
    this.parts.gateway.testCalls.stop();
    while (this.underWay.size > 0) await Promise.all(this.underWay);
  }

  private track(work: Promise<unknown>): void {
    const tracked = work
      .catch(
        (err: unknown) =>
          isLoggedOnce(err) || log.error({ err }, "An answer could not be checked, counted or mirrored"),
      )
      .finally(() => this.underWay.delete(tracked));
    this.underWay.add(tracked);
  }

  /** Resolves in the next turn of the event loop. All calls that end in this turn share one promise. */
  private nextTurn(): Promise<void> {
    return (this.turn ??= new Promise(setImmediate).then(() => void (this.turn = null)));
  }

  /** For a call whose answer is only checked. It does not take the call, so that can be freed while the check waits. */
  private async storeCheck(
    ref: TestRef,
    variantName: string,
    unitDigest: string,
    observing: Promise<Observed>,
  ): Promise<void> {
    this.store(ref, gradeCheck(variantName, unitDigest, await observing));
  }

  private async useAnswer(
    ended: CallEnded,
    observing: Promise<Observed>,
    { live, shadows, expectation }: Wanted,
  ): Promise<void> {
    const observed = await observing;
    if (isWatched(ended.call)) this.track(this.rollouts.count(ended, observed.isInvalid));
    const { orgId, config } = ended.call.caller;
    const { request, shared } = ended.call.plan;
    const copied = {
      orgId,
      config,
      request,
      expectation,
      prompt: shared.prompt,
      inputTokens: ended.row.input_tokens,
    };
    for (const shadow of shadows) this.track(this.mirror.mirror({ ...copied, ...shadow }, observed));

    if (live) this.store(refOf(ended.call, live), gradeLive(live, request, observed, this.samples));
    request.keepOnlyBytes();
  }

  private store(ref: TestRef, graded: Graded | null): void {
    if (!graded || this.unwrittenBytes >= MAX_UNWRITTEN_BYTES) return;
    const bytes = BYTES_PER_GRADE + (graded.ending?.sample?.content_sealed.length ?? 0);
    this.unwrittenBytes += bytes;
    this.track(this.pairs.grade(ref, graded).finally(() => (this.unwrittenBytes -= bytes)));
  }
}
