-- What a key has spent of its budget. A meter that was last charged in an earlier period reads zero.
CREATE OR REPLACE FUNCTION spent_in_period(m key_meters, period budget_period) RETURNS bigint LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN m.period_start >= splitlane.budget_period_start(period) THEN m.spent_nanos ELSE 0 END
$$;
