-- An organization's billing row is the lock for all of its money: balance, holds and key meters change
-- only under it. Several are taken in the order of their ids. The wait is short because a batch holds
-- other organizations' calls too: see OrganizationBatcher.
CREATE OR REPLACE FUNCTION lock_accounts(organization_ids uuid[]) RETURNS void LANGUAGE plpgsql SET lock_timeout = '100ms' AS $$
BEGIN
  PERFORM FROM splitlane.organization_billing WHERE organization_id = ANY (organization_ids) ORDER BY organization_id FOR NO KEY UPDATE;
END $$;
