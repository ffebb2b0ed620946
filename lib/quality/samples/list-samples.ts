import { timeOfId } from "@/lib/call-rows/ids";
import { countOf, totalBeside } from "@/lib/db/page-total";
import type { Scope } from "@/lib/services/services";
import { findVariant, type TestRow } from "@/lib/stored-tests/rows";
import { openSample, READABLE } from "./open-sample";
import type { Sample, SamplePage, SamplesQuery } from "./schema";

// A row outside the random part that waits for the judge may yet be trimmed, so it is no sample so far.
const MATCHING = `
  FROM splitlane.samples s LEFT JOIN LATERAL (
    SELECT judgment_state, judgment, review, review_shown FROM splitlane.pairs WHERE test_id = $2 AND id = s.id LIMIT 1
  ) p ON true
  WHERE ${READABLE} AND (s.random OR p.judgment_state IS DISTINCT FROM 'waiting')
    AND ($4::text IS NULL OR s.variant_name = $4) AND ($5::boolean IS NULL OR s.random = $5)`;

// Review deals the lowest draws first. This list names the answers, so it begins at the other end.
const PAGE = `
  SELECT s.id, s.variant_name, s.expires_at, s.random, s.content_sealed, p.judgment,
    CASE WHEN p.review_shown THEN p.review END AS review,
    CASE WHEN p.judgment IS NOT NULL THEN 'done' WHEN p.judgment_state = 'waiting' THEN 'waiting'
      WHEN p.judgment_state IN ('finished', 'counted') THEN 'failed' ELSE 'none' END AS judging
  ${MATCHING} ORDER BY CASE WHEN $5 THEN 0 ELSE s.badness END DESC, s.draw DESC, s.id LIMIT $6 OFFSET $7`;

type Row = Pick<Sample, "id" | "variant_name" | "random" | "judging" | "judgment" | "review"> & {
  expires_at: Date;
  content_sealed: string;
};

/** Worst first. The random part alone comes in random order, so that any page of it is typical. */
export async function listSamples(
  { id: orgId, services: { sql, vault, clock } }: Scope,
  test: TestRow,
  { variant, random, limit, offset }: SamplesQuery,
): Promise<SamplePage> {
  const name = variant ? (findVariant(test, variant)?.name ?? variant) : null;
  const filter = [orgId, test.id, clock.now(), name, random ?? null];
  const rows = await sql.query<Row>(PAGE, [...filter, limit, offset]);
  return {
    data: rows.map(({ content_sealed, expires_at, ...row }) => ({
      ...row,
      created_at: timeOfId(row.id).toISOString(),
      expires_at: expires_at.toISOString(),
      ...openSample(vault, content_sealed),
    })),
    total: await totalBeside(rows, { limit, offset }, () => countOf(sql, MATCHING, filter)),
  };
}
