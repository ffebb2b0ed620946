-- Stores the holds of one organization's open calls that the database lacks: they were admitted in an
-- outage, or have been released as expired. A call that has been settled meanwhile has a row, and gets none.
CREATE OR REPLACE FUNCTION restore_holds(organization uuid, request_ids uuid[], key_ids uuid[], amounts bigint[], expire_at timestamptz)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
  PERFORM splitlane.lock_accounts(ARRAY[organization]);

  WITH restored AS (
    INSERT INTO splitlane.holds (request_id, organization_id, key_id, amount_nanos, expires_at)
    SELECT h.id, organization, h.key_id, h.amount, expire_at FROM unnest(request_ids, key_ids, amounts) h (id, key_id, amount)
    WHERE (SELECT count(*) FROM splitlane.requests r WHERE r.organization_id = organization AND r.id = h.id) = 0
    ON CONFLICT DO NOTHING RETURNING key_id, amount_nanos
  ), meters AS (
    UPDATE splitlane.key_meters m SET held_nanos = m.held_nanos + r.amount, changed_at = now()
    FROM (SELECT key_id, sum(amount_nanos) AS amount FROM restored GROUP BY 1) r WHERE m.key_id = r.key_id
  )
  UPDATE splitlane.organization_billing SET held_nanos = held_nanos + (SELECT coalesce(sum(amount_nanos), 0) FROM restored)
  WHERE organization_id = organization;
END $$;
