import { CALL_COLUMNS } from "@/lib/call-rows/columns";
import type { Scope } from "@/lib/services/services";
import type { TestRow } from "@/lib/stored-tests/rows";

/** The purposes under which the usage totals count a test's results. */
export const RESULT_PURPOSES = ["traffic", "shadow", "mirrored"];

/** What a real call is to a shadow test that has mirrored it. */
const AS_CONTROL: Record<string, string> = {
  id: "m.request_id",
  test_id: "m.test_id",
  variant_name: "(SELECT variants -> 0 ->> 'name' FROM splitlane.ab_tests WHERE id = m.test_id)",
  unit: "m.unit",
  unit_digest: "m.unit_digest",
};

const COLUMNS = Object.keys(CALL_COLUMNS);
const OWN = `SELECT ${COLUMNS.join(", ")} FROM splitlane.requests WHERE purpose <> 'judge'`;
const MIRRORED = `
  SELECT ${COLUMNS.map((name) => `${AS_CONTROL[name] ?? `r.${name}`} AS ${name}`).join(", ")}
  FROM splitlane.mirrored_calls m JOIN splitlane.requests r ON r.organization_id = $1 AND r.id = m.request_id`;

/** SQL for rows like those of `requests`, of which a test's results are those with its `test_id`. `$1` is the organization. */
export const resultRows = ({ kind }: TestRow): string =>
  kind === "shadow" ? `(${OWN} UNION ALL ${MIRRORED})` : `(${OWN})`;

/** The same for one variant. A table that has none of its results is left out, since it would be searched to its end. */
export async function resultRowsOf(org: Scope, test: TestRow, variant: string | undefined): Promise<string> {
  if (test.kind !== "shadow" || variant === undefined) return resultRows(test);
  if (variant !== test.variants[0]?.name) return `(${OWN})`;
  // The control makes calls of its own only for the lines of a file.
  const files = await org.services.prisma.replay.count({
    where: { organization_id: org.id, test_id: test.id },
  });
  return files > 0 ? resultRows(test) : `(${MIRRORED})`;
}
