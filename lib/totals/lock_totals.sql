-- Whatever changes an organization's totals takes this lock first, so two writers never meet.
-- Says whether it got the lock, which it always does if it may wait.
CREATE OR REPLACE FUNCTION lock_totals(organization uuid, wait boolean) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  topic CONSTANT int := hashtext('splitlane.totals');
  subject CONSTANT int := hashtext(organization::text);
BEGIN
  IF wait THEN PERFORM pg_advisory_xact_lock(topic, subject); END IF;
  RETURN wait OR pg_try_advisory_xact_lock(topic, subject);
END $$;
