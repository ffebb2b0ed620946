-- `extra_tokens` is what the call used beyond its reservation, and is negative where it used less.
CREATE TYPE settlement AS (
  request_id uuid, organization_id uuid, key_id uuid, charge_nanos bigint, extra_tokens bigint, minute_start timestamptz
);
