-- A key's minute begins with its first call after the last one has ended.
CREATE OR REPLACE FUNCTION current_minute(m key_meters) RETURNS TABLE (start timestamptz, requests int, tokens bigint) LANGUAGE sql STABLE AS $$
  SELECT CASE WHEN open THEN m.window_start ELSE date_trunc('milliseconds', now()) END, m.window_requests * open::int, m.window_tokens * open::int
  FROM (SELECT m.window_start > now() - interval '1 minute') minute (open)
$$;
