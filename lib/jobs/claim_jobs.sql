-- Leases the jobs that are due, up to a `count` of each `kind` in `wishes`. Every process asks every second, and
-- planning this statement takes longer than running it, so it is a function, whose plan is kept.
CREATE OR REPLACE FUNCTION claim_jobs(wishes jsonb, lease_end timestamptz) RETURNS SETOF splitlane.jobs
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN QUERY
  WITH due AS MATERIALIZED (
    SELECT j.* FROM jsonb_to_recordset(wishes) wanted (kind text, count int, "dueBy" timestamptz), LATERAL (
      SELECT kind, subject FROM splitlane.jobs WHERE kind = wanted.kind AND run_at <= wanted."dueBy"
      ORDER BY run_at LIMIT wanted.count FOR UPDATE SKIP LOCKED
    ) j
  )
  -- When nothing is due, EXISTS keeps the table from being read at all.
  UPDATE splitlane.jobs j SET run_at = lease_end, again_at = NULL, lease = gen_random_uuid(), attempts = attempts + 1
  FROM due WHERE j.kind = due.kind AND j.subject = due.subject AND EXISTS (SELECT FROM due)
  RETURNING j.*;
END $$;
