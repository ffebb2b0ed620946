-- Y and M of each measured metric for one unit. Cost is in nano-dollars.
CREATE OR REPLACE FUNCTION unit_metrics(u unit_totals) RETURNS TABLE (metric text, y numeric, m numeric)
LANGUAGE sql IMMUTABLE AS $$
  VALUES {{metrics_of_unit}}
$$;
