import { runtime } from "@/lib/runtime";
import type { Health } from "./reports";
import type { TestRow } from "./rows";

export async function readHealth(test: TestRow): Promise<Health> {
  const exclusions = await runtime().sql.query<Health["exclusions"][number]>(
    `SELECT reason, nullif(variant_name, '') AS variant_name, calls FROM splitlane.exclusions
     WHERE organization_id = $1 AND test_id = $2 ORDER BY calls DESC, reason, variant_name`,
    [test.organization_id, test.id],
  );
  return { exclusions };
}
