-- Takes each call's hold and its share of the key's minute, or names the limit that it would pass.
-- It also says what is left after each call.
--
-- A function keeps its plans for as long as the connection lives, and a plan made while a table was
-- empty would go on scanning it. Hence the settings, here and elsewhere, that leave only look-ups by index.
CREATE OR REPLACE FUNCTION admit_calls(holds_expire_at timestamptz, {{admission_parameters}})
RETURNS TABLE (call_id uuid, refusal text, minute_start_ms bigint, retry_seconds int, credit_left bigint, budget_left bigint)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
  calls splitlane.admission[] := ARRAY(
    SELECT ROW(unnest(request_id), unnest(organization_id), unnest(key_id), unnest(hold_nanos), unnest(tokens))::splitlane.admission
  );
  admitted splitlane.admission[] := '{}';
  wanted record;
  account_id uuid;
  meter_id uuid;
  requests_left bigint;
  tokens_left bigint;
BEGIN
  PERFORM splitlane.lock_accounts(organization_id);

  -- A limit that is not set is null, and so is what is left of it and every comparison with that.
  FOR wanted IN
    SELECT c AS call, c.*, w.start,
      k.budget_nanos - m.held_nanos - splitlane.spent_in_period(m, k.budget_period) AS budget_left,
      k.rpm - w.requests AS requests_left, k.tpm - w.tokens AS tokens_left
    FROM unnest(calls) c
    JOIN splitlane.keys k ON k.id = c.key_id AND k.organization_id = c.organization_id
    JOIN splitlane.key_meters m ON m.key_id = c.key_id,
    splitlane.current_minute(m) w
    ORDER BY c.organization_id, c.key_id, c.request_id
  LOOP
    IF wanted.organization_id IS DISTINCT FROM account_id THEN
      account_id := wanted.organization_id;
      SELECT b.credit_balance_nanos - b.held_nanos INTO credit_left FROM splitlane.organization_billing b WHERE b.organization_id = account_id;
    END IF;
    IF wanted.key_id IS DISTINCT FROM meter_id THEN
      meter_id := wanted.key_id;
      budget_left := wanted.budget_left;
      requests_left := wanted.requests_left;
      tokens_left := wanted.tokens_left;
    END IF;
    call_id := wanted.request_id;
    minute_start_ms := date_part('epoch', wanted.start) * 1000;
    retry_seconds := least(60, ceil(60 - date_part('epoch', now() - wanted.start)));
    refusal := CASE
      WHEN requests_left < 1 THEN 'rpm'
      WHEN tokens_left < wanted.tokens THEN 'tpm'
      WHEN budget_left < wanted.hold_nanos THEN 'budget'
      WHEN credit_left < wanted.hold_nanos THEN 'credits'
    END;
    IF refusal IS NULL THEN
      requests_left := requests_left - 1;
      tokens_left := tokens_left - wanted.tokens;
      budget_left := budget_left - coalesce(wanted.hold_nanos, 0);
      credit_left := credit_left - coalesce(wanted.hold_nanos, 0);
      admitted := admitted || wanted.call;
    END IF;
    RETURN NEXT;
  END LOOP;

  WITH meters AS (
    UPDATE splitlane.key_meters m SET held_nanos = m.held_nanos + a.held, changed_at = now(),
      (window_start, window_requests, window_tokens) = (SELECT w.start, w.requests + a.requests, w.tokens + a.tokens FROM splitlane.current_minute(m) w)
    FROM (SELECT key_id, coalesce(sum(hold_nanos), 0) AS held, count(*) AS requests, sum(tokens) AS tokens FROM unnest(admitted) GROUP BY 1) a
    WHERE m.key_id = a.key_id
  ), accounts AS (
    UPDATE splitlane.organization_billing b SET held_nanos = b.held_nanos + a.held
    FROM (SELECT organization_id, sum(hold_nanos) AS held FROM unnest(admitted) GROUP BY 1) a
    WHERE b.organization_id = a.organization_id AND a.held > 0
  )
  INSERT INTO splitlane.holds (request_id, organization_id, key_id, amount_nanos, expires_at)
  SELECT a.request_id, a.organization_id, a.key_id, a.hold_nanos, holds_expire_at
  FROM unnest(admitted) a WHERE a.hold_nanos > 0;
END $$;
