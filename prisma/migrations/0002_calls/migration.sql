-- The statements that a call waits on. Each takes a batch of calls.
--
-- An organization's billing row is the lock for all of its money: balance, holds and key meters
-- change only under it, and several such rows are taken in the order of their ids.
--
-- A function keeps its plans for as long as the connection lives, and a plan made while a table was
-- empty would go on scanning it. Hence `enable_seqscan = off`.

CREATE FUNCTION budget_period_start(period budget_period) RETURNS timestamptz LANGUAGE sql STABLE AS $$
  SELECT CASE period
    WHEN 'day' THEN date_trunc('day', now(), 'UTC')
    WHEN 'month' THEN date_trunc('month', now(), 'UTC')
    ELSE timestamptz 'epoch'
  END
$$;

CREATE TYPE admission AS (request_id uuid, organization_id uuid, key_id uuid, hold_nanos bigint, tokens bigint);

-- Takes each call's hold and its share of the key's minute, or names the limit that it would pass.
CREATE FUNCTION admit_calls(batch jsonb, hold_seconds int)
RETURNS TABLE (request_id uuid, refusal text, minute_start timestamptz, retry_seconds int)
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  calls splitlane.admission[] := ARRAY(SELECT a FROM jsonb_populate_recordset(NULL::splitlane.admission, batch) a);
  admitted splitlane.admission[] := '{}';
  asked splitlane.admission;
  account record;
  meter record;
  held bigint;
BEGIN
  FOR account IN
    SELECT b.organization_id, b.credit_balance_nanos, b.held_nanos FROM splitlane.organization_billing b
    WHERE b.organization_id = ANY (ARRAY(SELECT c.organization_id FROM unnest(calls) c))
    ORDER BY b.organization_id FOR NO KEY UPDATE
  LOOP
    held := account.held_nanos;
    FOREACH asked IN ARRAY calls LOOP
      CONTINUE WHEN asked.organization_id <> account.organization_id;

      SELECT k.budget_nanos, k.rpm, k.tpm, m.held_nanos, m.window_start, m.window_requests, m.window_tokens,
        CASE WHEN m.period_start >= splitlane.budget_period_start(k.budget_period) THEN m.spent_nanos ELSE 0 END AS spent_nanos
      INTO STRICT meter FROM splitlane.keys k JOIN splitlane.key_meters m ON m.key_id = k.id
      WHERE k.id = asked.key_id AND k.organization_id = asked.organization_id;

      IF meter.window_start <= now() - interval '1 minute' THEN
        meter.window_start := date_trunc('milliseconds', now());
        meter.window_requests := 0;
        meter.window_tokens := 0;
      END IF;

      request_id := asked.request_id;
      minute_start := meter.window_start;
      retry_seconds := least(60, ceil(60 - extract(epoch FROM now() - meter.window_start)));
      -- A limit that is not set is null, and so is every comparison with it.
      refusal := CASE
        WHEN meter.window_requests >= meter.rpm THEN 'rpm'
        WHEN meter.window_tokens + asked.tokens > meter.tpm THEN 'tpm'
        WHEN meter.spent_nanos + meter.held_nanos + asked.hold_nanos > meter.budget_nanos THEN 'budget'
        WHEN held + asked.hold_nanos > account.credit_balance_nanos THEN 'credits'
      END;
      RETURN NEXT;
      CONTINUE WHEN refusal IS NOT NULL;

      UPDATE splitlane.key_meters m SET
        held_nanos = m.held_nanos + coalesce(asked.hold_nanos, 0),
        window_start = meter.window_start,
        window_requests = meter.window_requests + 1,
        window_tokens = meter.window_tokens + asked.tokens
      WHERE m.key_id = asked.key_id;
      held := held + coalesce(asked.hold_nanos, 0);
      admitted := admitted || asked;
    END LOOP;

    IF held <> account.held_nanos THEN
      UPDATE splitlane.organization_billing b SET held_nanos = held WHERE b.organization_id = account.organization_id;
    END IF;
  END LOOP;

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
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  account_id uuid;
  settled splitlane.settlement;
  released bigint;
  released_in_all bigint;
  charged_in_all bigint;
BEGIN
  FOR account_id IN
    SELECT b.organization_id FROM splitlane.organization_billing b
    WHERE b.organization_id = ANY (ARRAY(SELECT s.organization_id FROM unnest(settlements) s))
    ORDER BY b.organization_id FOR NO KEY UPDATE
  LOOP
    released_in_all := 0;
    charged_in_all := 0;
    FOREACH settled IN ARRAY settlements LOOP
      CONTINUE WHEN settled.organization_id <> account_id;

      DELETE FROM splitlane.holds h WHERE h.request_id = settled.request_id RETURNING h.amount_nanos INTO released;
      released := coalesce(released, 0);

      UPDATE splitlane.key_meters m SET
        held_nanos = m.held_nanos - released,
        spent_nanos = settled.charge_nanos
          + CASE WHEN m.period_start >= splitlane.budget_period_start(k.budget_period) THEN m.spent_nanos ELSE 0 END,
        period_start = greatest(m.period_start, splitlane.budget_period_start(k.budget_period)),
        -- Tokens that were reserved in an earlier minute are not given back in this one.
        window_tokens = m.window_tokens
          + CASE WHEN m.window_start = settled.minute_start THEN settled.extra_tokens ELSE greatest(settled.extra_tokens, 0) END
      FROM splitlane.keys k
      WHERE m.key_id = settled.key_id AND k.id = settled.key_id AND k.organization_id = account_id;

      released_in_all := released_in_all + released;
      charged_in_all := charged_in_all + settled.charge_nanos;
    END LOOP;

    UPDATE splitlane.organization_billing b
    SET held_nanos = b.held_nanos - released_in_all, credit_balance_nanos = b.credit_balance_nanos - charged_in_all
    WHERE b.organization_id = account_id;
  END LOOP;
END $$;

-- Writes the calls' rows, queues them for the totals and settles their money. A row that is already
-- there is passed over with its settlement, so a batch can be sent again.
CREATE FUNCTION record_calls(calls json, settlements jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  written uuid[];
BEGIN
  WITH inserted AS (
    INSERT INTO splitlane.requests SELECT * FROM json_populate_recordset(NULL::splitlane.requests, calls)
    ON CONFLICT DO NOTHING RETURNING organization_id, id
  ), queued AS (
    INSERT INTO splitlane.pending_batches (organization_id, request_ids)
    SELECT organization_id, array_agg(id) FROM inserted GROUP BY organization_id
  )
  SELECT array_agg(id) INTO written FROM inserted;

  IF settlements IS NOT NULL THEN
    PERFORM splitlane.settle_calls(ARRAY(
      SELECT s FROM jsonb_populate_recordset(NULL::splitlane.settlement, settlements) s WHERE s.request_id = ANY (written)
    ));
  END IF;
END $$;
