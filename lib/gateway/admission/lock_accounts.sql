-- An organization's billing row is the lock for all of its money: balance, holds and key meters change
-- only under it. Several are taken in the order of their ids.
CREATE OR REPLACE FUNCTION lock_accounts(organization_ids uuid[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  -- A locked table is an outage, and is waited for as long as the statement may take.
  LOCK TABLE splitlane.organization_billing, splitlane.key_meters, splitlane.holds IN ROW EXCLUSIVE MODE;
  -- Any further lock is on one organization's row, and the batch holds others' calls too: see OrganizationBatcher.
  PERFORM set_config('lock_timeout', '100ms', true);
  PERFORM FROM splitlane.organization_billing WHERE organization_id = ANY (organization_ids) ORDER BY organization_id FOR NO KEY UPDATE;
END $$;
