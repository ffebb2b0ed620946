// The table `pairs`, as the process that makes them writes it.
import type { Sql } from "@/lib/db/sql";
import { TestBatcher, type TestRef } from "@/lib/db/test-batcher";
import type { Score } from "@/lib/scores/schema";
import { type Clock, msAfter } from "@/lib/system/clock";
import { groupBy } from "@/lib/values/group-by";
import { BUSY_FOR_MS } from "../judge/giving-way";
import { saturationGauge } from "../judge/saturation";
import type { NewSample } from "../samples/choose-samples";
import type { PairScores } from "./score-pair";

const LEASE_MS = 30_000;
const REST_MS = 100;

/** A call whose pairs are to come. */
export interface Opening {
  /** Null in a live test. */
  control_id: string | null;
  /** The control's call is a real one, whose own row does not name this test. */
  mirrored: boolean;
  unit: string | null;
  unit_digest: string | null;
  /** For a mirrored call: its unit's fingerprint and its time, which tell whether the unit has been erased since. */
  owners?: string[];
  asked_at?: Date;
  /** For the judge. */
  drawn: boolean;
  pairs: { id: string; variant_name: string }[];
}

export interface Ending {
  id: string;
  /** Null if there is no answer to compare. */
  scores: PairScores | null;
  /** Set if no judge is needed. */
  judgment: number | null;
  sample: NewSample | null;
}

export const withoutAnswer = (id: string): Ending => ({ id, scores: null, judgment: null, sample: null });

/** What a call of a live test has given. */
export interface Graded {
  /** The call's. */
  id: string;
  score: Score | null;
  opening?: Opening | null;
  ending?: Ending | null;
}

const RENEW = `
  UPDATE splitlane.pairs SET lease_until = $3 WHERE test_id = $1
    AND id = ANY (ARRAY(SELECT id FROM splitlane.pairs WHERE test_id = $1 AND id = ANY ($2) AND state = 'open' FOR UPDATE SKIP LOCKED))`;

export async function writeEndings(
  sql: Sql,
  { orgId, testId }: TestRef,
  endings: Ending[],
  now: Date,
): Promise<void> {
  await sql.query("SELECT splitlane.finish_pairs($1, $2, $3, $4)", [
    orgId,
    testId,
    JSON.stringify(endings),
    now,
  ]);
}

export class PairStore {
  /** The test of each pair that this process has open. */
  private readonly leased = new Map<string, string>();
  private readonly isSaturated = saturationGauge();

  private readonly openings = new TestBatcher(async ({ orgId, testId }, calls: Opening[]) => {
    const now = this.clock.now();
    const [row] = await this.sql.query<{ judges: boolean }>(
      "SELECT splitlane.open_pairs($1, $2, $3, $4, $5, $6) AS judges",
      [orgId, testId, JSON.stringify(calls), now, msAfter(now, LEASE_MS), this.busyUntil(now)],
    );
    return calls.map(({ drawn }) => drawn && row?.judges === true);
  }, REST_MS);

  private readonly endings = new TestBatcher<Ending, undefined>(async (test, endings) => {
    await writeEndings(this.sql, test, endings, this.clock.now());
    return [];
  }, REST_MS);

  private readonly grades = new TestBatcher<Graded, undefined>(async ({ orgId, testId }, calls) => {
    const now = this.clock.now();
    const values = [orgId, testId, JSON.stringify(calls), now, this.busyUntil(now)];
    await this.sql.query("SELECT splitlane.grade_calls($1, $2, $3, $4, $5)", values);
    return [];
  }, REST_MS);

  constructor(
    private readonly sql: Sql,
    private readonly clock: Clock,
  ) {}

  /** Says whether the pairs will be judged. Each of them must then be given to `finish`. */
  async open(test: TestRef, opening: Opening): Promise<boolean> {
    const isJudged = await this.openings.submit(test, opening);
    for (const { id } of opening.pairs) this.leased.set(id, test.testId);
    return isJudged;
  }

  /** If this fails, the pair's lease runs out. */
  finish(test: TestRef, ending: Ending): Promise<void> {
    return this.endings.submit(test, ending).finally(() => this.leased.delete(ending.id));
  }

  grade(test: TestRef, graded: Graded): Promise<void> {
    return this.grades.submit(test, graded);
  }

  async renewLeases(): Promise<void> {
    for (const [testId, pairs] of groupBy([...this.leased], ([, test]) => test))
      await this.sql.query(RENEW, [testId, pairs.map(([id]) => id), msAfter(this.clock.now(), LEASE_MS)]);
  }

  /** The judge may work in another process, so it learns through the database that this one is saturated. */
  private busyUntil(now: Date): Date | null {
    return this.isSaturated() ? msAfter(now, BUSY_FOR_MS) : null;
  }
}
