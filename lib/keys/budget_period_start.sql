-- When the present budget period began.
CREATE OR REPLACE FUNCTION budget_period_start(period budget_period) RETURNS timestamptz LANGUAGE sql STABLE AS $$
  SELECT CASE period
    WHEN 'day' THEN date_trunc('day', now(), 'UTC')
    WHEN 'month' THEN date_trunc('month', now(), 'UTC')
    ELSE timestamptz 'epoch'
  END
$$;
