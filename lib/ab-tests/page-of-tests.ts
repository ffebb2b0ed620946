import type { z } from "zod";
import { Prisma } from "@/lib/db/generated/browser";
import { listConditions, pageWindow } from "@/lib/db/list-page";
import { totalBeside } from "@/lib/db/page-total";
import { TEST_KINDS } from "@/lib/metrics/scored";
import type { Scope } from "@/lib/services/services";
import { inStates, LIVE_STATES } from "@/lib/stored-tests/lifecycle";
import { presentTest, readNeighbours } from "@/lib/stored-tests/neighbours";
import { asTestRow } from "@/lib/stored-tests/rows";
import { type AbTest, TEST_STATUSES } from "@/lib/stored-tests/schema";
import { choice, Id, QueryFlag } from "@/lib/values/fields";
import { ListQuery, type Page } from "@/lib/values/list-query";
import { withVerdicts } from "./rollup";

export const TestsQuery = ListQuery.extend({
  status: choice(TEST_STATUSES).optional(),
  kind: choice(TEST_KINDS).optional(),
  started: QueryFlag.optional().describe("Whether it has left the draft stage"),
  live: QueryFlag.optional().describe("Whether it is running, paused or rolling out"),
  spends: QueryFlag.optional().describe("Whether it is a shadow test or has a judge"),
  follows: Id.optional().describe("Only the next period of this test, or the test that it was promoted to"),
  verdicts: QueryFlag.optional().describe("With `false`, no test is analysed, and the rows have no figures"),
});
type TestsQuery = z.infer<typeof TestsQuery>;

type Where = Prisma.AbTestWhereInput;

const whether = (flag: boolean | undefined, where: Where): Where =>
  flag === undefined ? {} : flag ? where : { NOT: where };

export async function pageOfTests(org: Scope, query: TestsQuery): Promise<Page<AbTest>> {
  const { prisma } = org.services;
  const { status, kind, started, live, spends, follows, verdicts = true } = query;
  const where: Where = {
    organization_id: org.id,
    status,
    kind,
    AND: [
      listConditions(query, (word) => [{ name: word }, { model: word }]),
      whether(started, { status: { not: "draft" } }),
      whether(live, inStates(LIVE_STATES)),
      whether(spends, { OR: [{ kind: "shadow" }, { judge: { not: Prisma.AnyNull } }] }),
      follows ? { OR: [{ previous_test_id: follows }, { promoted_from: follows }] } : {},
    ],
  };
  const rows = await prisma.abTest.findMany({ where, orderBy: { id: "desc" }, ...pageWindow(query) });
  const tests = rows.map(asTestRow);
  const total = await totalBeside(rows, query, () => prisma.abTest.count({ where }));
  if (verdicts) return { data: await withVerdicts(org, tests), total };
  const around = await readNeighbours(prisma, org.id, tests);
  return { data: tests.map((test) => presentTest(test, around)), total };
}
