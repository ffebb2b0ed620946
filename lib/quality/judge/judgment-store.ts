// The judge's queue, which is the pairs that wait for it, and its record.
import { TestBatcher, type TestRef } from "@/lib/db/test-batcher";
import type { JudgeCounts } from "@/lib/scores/schema";
import type { SampleContent } from "../content";
import type { QualityParts } from "../parts";
import { openSample } from "../samples/open-sample";
import type { Backlog } from "./giving-way";

const PAGE = 128;
const REST_MS = 50;

export interface Waiting {
  id: string;
  variant_name: string;
  control_id: string | null;
  unit_digest: string;
  /** Null if it has expired or been purged. */
  content: SampleContent | null;
}

export interface Judged {
  /** Null for a probe. */
  id: string | null;
  /** Null if it failed. */
  judgment: number | null;
  counts: Partial<JudgeCounts>;
  /** The sample with the judge's reason, if the test keeps samples. */
  content_sealed?: string;
  badness?: number;
}

// The waiting pairs are found first. Asked for the oldest at once, the planner reads through all that have been judged.
const WAITING = `
  WITH waiting AS MATERIALIZED (
    SELECT id, variant_name, control_id, unit_digest, state FROM splitlane.pairs WHERE test_id = $2 AND judgment_state = 'waiting'
  )
  SELECT p.id, variant_name, control_id, unit_digest,
    (SELECT content_sealed FROM splitlane.samples s WHERE s.test_id = $2 AND s.id = p.id AND s.expires_at > $3)
  FROM (
    SELECT * FROM waiting WHERE state <> 'open'
      AND EXISTS (SELECT FROM splitlane.scoreboards WHERE organization_id = $1 AND test_id = $2)
    ORDER BY id LIMIT ${PAGE}
  ) p ORDER BY p.id`;

// The queue is counted only while a process is saturated, since only then may the judge give way.
const SCOREBOARD = `
  SELECT * FROM splitlane.scoreboards, LATERAL (
    SELECT count(*) AS waiting, min(id::text COLLATE "C") AS oldest FROM splitlane.pairs
    WHERE busy_until > $3 AND test_id = $2 AND judgment_state = 'waiting'
  ) queue WHERE organization_id = $1 AND test_id = $2`;

type Scoreboard = JudgeCounts & Backlog & { deletions: number };

export class JudgmentStore {
  private readonly writes = new TestBatcher(async ({ orgId, testId }, entries: Judged[]) => {
    const [counts] = await this.parts.sql.query<JudgeCounts>(
      "SELECT * FROM splitlane.finish_judgments($1, $2, $3)",
      [orgId, testId, JSON.stringify(entries)],
    );
    return entries.map(() => counts);
  }, REST_MS);

  constructor(private readonly parts: QualityParts) {}

  /** The oldest. */
  async waiting({ orgId, testId }: TestRef): Promise<Waiting[]> {
    const { sql, vault, clock } = this.parts;
    const rows = await sql.query<Omit<Waiting, "content"> & { content_sealed: string | null }>(WAITING, [
      orgId,
      testId,
      clock.now(),
    ]);
    return rows.map(({ content_sealed: sealed, ...row }) => ({
      ...row,
      content: sealed === null ? null : openSample(vault, sealed),
    }));
  }

  /** Undefined if the test has been deleted. */
  async counts({ orgId, testId }: TestRef): Promise<Scoreboard | undefined> {
    const { sql, clock } = this.parts;
    return (await sql.query<Scoreboard>(SCOREBOARD, [orgId, testId, clock.now()]))[0];
  }

  /** Gives the record with this in it. */
  write(test: TestRef, judged: Judged): Promise<JudgeCounts | undefined> {
    return this.writes.submit(test, judged);
  }

  /** With `restUntil`, no call is drawn for the judge until then. */
  async dropAll({ orgId, testId }: TestRef, restUntil: Date | null): Promise<void> {
    await this.parts.sql.query("SELECT splitlane.drop_judgments($1, $2, $3)", [orgId, testId, restUntil]);
  }
}
