-- Adds to the counts of calls that tests left out. In key order, so that two processes never lock the same rows the other way round.
CREATE OR REPLACE FUNCTION count_exclusions(counts jsonb) RETURNS void LANGUAGE plpgsql SET lock_timeout = '100ms' AS $$
BEGIN
  INSERT INTO splitlane.exclusions AS e (organization_id, test_id, reason, variant_name, calls)
  SELECT "orgId", "testId", reason, coalesce("variantName", ''), sum(calls)
  FROM jsonb_to_recordset(counts) batch ("orgId" uuid, "testId" uuid, reason text, "variantName" text, calls bigint)
  GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4
  ON CONFLICT ON CONSTRAINT exclusions_pkey DO UPDATE SET calls = e.calls + excluded.calls;
END $$;
