import type { Scope } from "@/lib/services/services";
import type { TestRow } from "@/lib/stored-tests/rows";
import type { Health } from "./report-schema";

export async function readHealth(org: Scope, test: TestRow): Promise<Health> {
  const exclusions = await org.services.sql.query<Health["exclusions"][number]>(
    `SELECT reason, nullif(variant_name, '') AS variant_name, calls FROM splitlane.exclusions
     WHERE organization_id = $1 AND test_id = $2 ORDER BY calls DESC, reason, variant_name`,
    [test.organization_id, test.id],
  );
  return { exclusions };
}
