-- What one call asks to reserve.
CREATE TYPE admission AS (request_id uuid, organization_id uuid, key_id uuid, hold_nanos bigint, tokens bigint);
