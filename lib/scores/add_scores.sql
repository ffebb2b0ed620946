-- Adds a JSON list of scores (`Score` in schema.ts) to their units. A variant's sums move by taking out each changed
-- unit as it was, and putting it back as it is. A unit's means are rounded, so that both steps see the same number.
CREATE OR REPLACE FUNCTION add_scores(organization uuid, test uuid, scores jsonb) RETURNS void
LANGUAGE plpgsql SET jit = off AS $$
BEGIN
  IF coalesce(jsonb_array_length(scores), 0) = 0 OR NOT splitlane.lock_scores(organization, test) THEN RETURN; END IF;

  WITH added AS MATERIALIZED (
    SELECT unit_digest, variant_name, metric, count(*) AS k, sum(c) AS c, sum(x) AS x
    FROM jsonb_to_recordset(scores) s (variant_name text, unit_digest uuid, metric text, c numeric, x numeric)
    WHERE unit_digest IS NOT NULL GROUP BY 1, 2, 3
  ), stored AS (
    INSERT INTO splitlane.unit_scores AS u (test_id, unit_digest, variant_name, metric, k, c, x) SELECT test, * FROM added
    ON CONFLICT ON CONSTRAINT unit_scores_pkey DO UPDATE SET k = u.k + excluded.k, c = u.c + excluded.c, x = u.x + excluded.x
    RETURNING u.*
  ), moves AS (
    -- Many units have the same k, c and x. They are counted together, so the arithmetic below is done once for them all.
    SELECT sum(sign) AS units, variant_name, metric, k, c, x FROM (
      SELECT -1 AS sign, variant_name, metric, s.k - a.k AS k, s.c - a.c AS c, s.x - a.x AS x
      FROM stored s JOIN added a USING (unit_digest, variant_name, metric) WHERE s.k > a.k
      UNION ALL SELECT 1, variant_name, metric, k, c, x FROM stored
    ) each_unit GROUP BY k, c, x, variant_name, metric
  )
  INSERT INTO splitlane.score_sums AS s (
    test_id, variant_name, metric, n, k, c, x, kk, cc, xx, cx, ck, xk, mean_c, mean_d, mean_dd, largest_k
  )
  SELECT test, variant_name, metric, sum(units), sum(units * k), sum(units * c), sum(units * x),
    sum(units * k * k), sum(units * c * c), sum(units * x * x), sum(units * c * x), sum(units * c * k), sum(units * x * k),
    sum(units * round(round(c, 20) / k, 12)), sum(units * d), sum(units * d * d), max(k)
  FROM moves, LATERAL (SELECT round(round(x - c, 20) / k, 12) OFFSET 0) mean (d) GROUP BY 2, 3
  ON CONFLICT ON CONSTRAINT score_sums_pkey DO UPDATE SET
    n = s.n + excluded.n, k = s.k + excluded.k, c = s.c + excluded.c, x = s.x + excluded.x,
    kk = s.kk + excluded.kk, cc = s.cc + excluded.cc, xx = s.xx + excluded.xx,
    cx = s.cx + excluded.cx, ck = s.ck + excluded.ck, xk = s.xk + excluded.xk,
    mean_c = s.mean_c + excluded.mean_c, mean_d = s.mean_d + excluded.mean_d, mean_dd = s.mean_dd + excluded.mean_dd,
    largest_k = greatest(s.largest_k, excluded.largest_k);
END $$;
