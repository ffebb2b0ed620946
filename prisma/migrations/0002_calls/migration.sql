-- The statements that a call waits on. Each takes a batch of calls.
--
-- An organization's billing row is the lock for all of its money: balance, holds and key meters
-- change only under it, and several such rows are taken in the order of their ids.
--
-- A function keeps its plans for as long as the connection lives, and a plan made while a table was
-- empty would go on scanning it. Hence the settings that leave only look-ups by index.

CREATE FUNCTION budget_period_start(period budget_period) RETURNS timestamptz LANGUAGE sql STABLE AS $$
  SELECT CASE period
    WHEN 'day' THEN date_trunc('day', now(), 'UTC')
    WHEN 'month' THEN date_trunc('month', now(), 'UTC')
    ELSE timestamptz 'epoch'
  END
$$;

CREATE FUNCTION spent_in_period(m key_meters, period budget_period) RETURNS bigint LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN m.period_start >= splitlane.budget_period_start(period) THEN m.spent_nanos ELSE 0 END
$$;

-- A key's minute begins with its first call after the last one has ended.
CREATE FUNCTION current_minute(m key_meters) RETURNS TABLE (start timestamptz, requests int, tokens bigint) LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN open THEN m.window_start ELSE date_trunc('milliseconds', now()) END, m.window_requests * open::int, m.window_tokens * open::int
  FROM (SELECT m.window_start > now() - interval '1 minute') minute (open)
$$;

CREATE FUNCTION lock_accounts(organization_ids uuid[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM splitlane.organization_billing WHERE organization_id = ANY (organization_ids) ORDER BY organization_id FOR NO KEY UPDATE;
END $$;

CREATE TYPE admission AS (request_id uuid, organization_id uuid, key_id uuid, hold_nanos bigint, tokens bigint);

-- Takes each call's hold and its share of the key's minute, or names the limit that it would pass.
CREATE FUNCTION admit_calls(calls admission[], hold_seconds int)
RETURNS TABLE (request_id uuid, refusal text, minute_start_ms bigint, retry_seconds int)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  admitted splitlane.admission[] := '{}';
  asked record;
  account_id uuid;
  meter_id uuid;
  credit_left bigint;
  budget_left bigint;
  requests_left bigint;
  tokens_left bigint;
BEGIN
  PERFORM splitlane.lock_accounts(ARRAY(SELECT c.organization_id FROM unnest(calls) c));

  -- A limit that is not set is null, and so is what is left of it and every comparison with that.
  FOR asked IN
    SELECT c AS call, c.*, b.credit_balance_nanos - b.held_nanos AS credit_left, w.start,
      k.budget_nanos - m.held_nanos - splitlane.spent_in_period(m, k.budget_period) AS budget_left,
      k.rpm - w.requests AS requests_left, k.tpm - w.tokens AS tokens_left
    FROM unnest(calls) c
    JOIN splitlane.keys k ON k.id = c.key_id AND k.organization_id = c.organization_id
    JOIN splitlane.key_meters m ON m.key_id = c.key_id
    JOIN splitlane.organization_billing b ON b.organization_id = c.organization_id,
    splitlane.current_minute(m) w
    ORDER BY c.organization_id, c.key_id, c.request_id
  LOOP
    IF asked.organization_id IS DISTINCT FROM account_id THEN
      account_id := asked.organization_id;
      credit_left := asked.credit_left;
    END IF;
    IF asked.key_id IS DISTINCT FROM meter_id THEN
      meter_id := asked.key_id;
      budget_left := asked.budget_left;
      requests_left := asked.requests_left;
      tokens_left := asked.tokens_left;
    END IF;
    request_id := asked.request_id;
    minute_start_ms := date_part('epoch', asked.start) * 1000;
    retry_seconds := least(60, ceil(60 - date_part('epoch', now() - asked.start)));
    refusal := CASE
      WHEN requests_left < 1 THEN 'rpm'
      WHEN tokens_left < asked.tokens THEN 'tpm'
      WHEN budget_left < asked.hold_nanos THEN 'budget'
      WHEN credit_left < asked.hold_nanos THEN 'credits'
    END;
    RETURN NEXT;
    CONTINUE WHEN refusal IS NOT NULL;

    requests_left := requests_left - 1;
    tokens_left := tokens_left - asked.tokens;
    budget_left := budget_left - coalesce(asked.hold_nanos, 0);
    credit_left := credit_left - coalesce(asked.hold_nanos, 0);
    admitted := admitted || asked.call;
  END LOOP;

  WITH meters AS (
    UPDATE splitlane.key_meters m SET held_nanos = m.held_nanos + a.held,
      (window_start, window_requests, window_tokens) = (SELECT w.start, w.requests + a.requests, w.tokens + a.tokens FROM splitlane.current_minute(m) w)
    FROM (SELECT key_id, coalesce(sum(hold_nanos), 0) AS held, count(*) AS requests, sum(tokens) AS tokens FROM unnest(admitted) GROUP BY 1) a
    WHERE m.key_id = a.key_id
  ), accounts AS (
    UPDATE splitlane.organization_billing b SET held_nanos = b.held_nanos + a.held
    FROM (SELECT organization_id, sum(hold_nanos) AS held FROM unnest(admitted) GROUP BY 1) a
    WHERE b.organization_id = a.organization_id AND a.held > 0
  )
  INSERT INTO splitlane.holds (request_id, organization_id, key_id, amount_nanos, expires_at)
  SELECT a.request_id, a.organization_id, a.key_id, a.hold_nanos, now() + make_interval(secs => hold_seconds)
  FROM unnest(admitted) a WHERE a.hold_nanos > 0;
END $$;

-- `extra_tokens` is what the call used beyond its reservation, and is negative where it used less.
CREATE TYPE settlement AS (
  request_id uuid, organization_id uuid, key_id uuid, charge_nanos bigint, extra_tokens bigint, minute_start timestamptz
);

-- Charges each call and releases its hold, if that has not expired.
CREATE FUNCTION settle_calls(settlements settlement[]) RETURNS void
LANGUAGE plpgsql SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  PERFORM splitlane.lock_accounts(ARRAY(SELECT s.organization_id FROM unnest(settlements) s));

  WITH released AS (
    DELETE FROM splitlane.holds WHERE request_id = ANY (ARRAY(SELECT s.request_id FROM unnest(settlements) s))
    RETURNING organization_id, key_id, amount_nanos
  ), by_key AS MATERIALIZED (
    SELECT organization_id, key_id, sum(released) AS released, sum(charged) AS charged, sum(tokens) AS tokens FROM (
      SELECT organization_id, key_id, amount_nanos AS released, 0 AS charged, 0 AS tokens FROM released
      UNION ALL
      -- Tokens that were reserved in an earlier minute are not given back in this one.
      SELECT s.organization_id, s.key_id, 0, s.charge_nanos, CASE
        WHEN s.minute_start = (SELECT m.window_start FROM splitlane.key_meters m WHERE m.key_id = s.key_id) THEN s.extra_tokens
        ELSE greatest(s.extra_tokens, 0) END
      FROM unnest(settlements) s
    ) moves GROUP BY 1, 2
  ), meters AS (
    UPDATE splitlane.key_meters m SET
      held_nanos = m.held_nanos - s.released,
      spent_nanos = splitlane.spent_in_period(m, k.budget_period) + s.charged,
      period_start = greatest(m.period_start, splitlane.budget_period_start(k.budget_period)),
      window_tokens = m.window_tokens + s.tokens
    FROM by_key s JOIN splitlane.keys k ON k.id = s.key_id AND k.organization_id = s.organization_id
    WHERE m.key_id = s.key_id
  )
  UPDATE splitlane.organization_billing b
  SET held_nanos = b.held_nanos - s.released, credit_balance_nanos = b.credit_balance_nanos - s.charged
  FROM (SELECT organization_id, sum(released) AS released, sum(charged) AS charged FROM by_key GROUP BY 1) s
  WHERE b.organization_id = s.organization_id;
END $$;

-- Writes the calls' rows, queues them for the totals and settles their money. A row that is already
-- there is passed over with its settlement, so a batch can be sent again.
CREATE FUNCTION record_calls(calls requests[], settlements settlement[]) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  written uuid[];
BEGIN
  WITH inserted AS (
    INSERT INTO splitlane.requests SELECT * FROM unnest(calls)
    ON CONFLICT DO NOTHING RETURNING organization_id, id
  ), queued AS (
    INSERT INTO splitlane.pending_batches (organization_id, request_ids)
    SELECT organization_id, array_agg(id) FROM inserted GROUP BY organization_id
  )
  SELECT array_agg(id) INTO written FROM inserted;

  IF settlements IS NOT NULL THEN
    IF cardinality(written) IS DISTINCT FROM cardinality(calls) THEN
      settlements := ARRAY(SELECT s FROM unnest(settlements) s WHERE s.request_id = ANY (written));
    END IF;
    PERFORM splitlane.settle_calls(settlements);
  END IF;
END $$;
