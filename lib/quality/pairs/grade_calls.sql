-- Stores what calls of a live test have given (`Graded` in pair-store.ts).
CREATE OR REPLACE FUNCTION grade_calls(organization uuid, test uuid, calls jsonb, at timestamptz, busy_end timestamptz DEFAULT NULL)
RETURNS void LANGUAGE plpgsql SET jit = off AS $$
DECLARE
  scores jsonb;
  openings jsonb;
  endings jsonb;
BEGIN
  IF NOT splitlane.lock_scores(organization, test) THEN RETURN; END IF;
  -- An erasure since the call has given its row another digest.
  IF EXISTS (SELECT FROM splitlane.erasures WHERE organization_id = organization) THEN
    calls := (
      SELECT jsonb_agg(jsonb_build_object('score', c.score || own.digest, 'opening', c.opening || own.digest, 'ending', c.ending))
      FROM jsonb_to_recordset(calls) c (id uuid, score jsonb, opening jsonb, ending jsonb), LATERAL (
        SELECT coalesce((
          SELECT jsonb_build_object('unit_digest', r.unit_digest) FROM splitlane.requests r WHERE r.organization_id = organization AND r.id = c.id
        ), '{}') OFFSET 0
      ) own (digest)
    );
  END IF;
  scores := jsonb_path_query_array(calls, '$[*].score ? (@ != null)');
  openings := jsonb_path_query_array(calls, '$[*].opening ? (@ != null)');
  endings := jsonb_path_query_array(calls, '$[*].ending ? (@ != null)');

  PERFORM splitlane.add_scores(organization, test, scores);
  IF openings <> '[]' THEN PERFORM splitlane.open_pairs(organization, test, openings, at, at, busy_end); END IF;
  IF endings <> '[]' THEN PERFORM splitlane.finish_pairs(organization, test, endings, at); END IF;
END $$;
