"use client";

import { PromptsOffBanner } from "@/components/ab-tests/prompts-switch";
import { TestTable } from "@/components/ab-tests/test-table";
import { FallbacksCard } from "@/components/analytics/fallbacks-card";
import { GroupTable } from "@/components/analytics/group-table";
import { MeasureStat } from "@/components/analytics/measure-figures";
import { MEASURES } from "@/components/analytics/measures";
import { RANGE_LABELS } from "@/components/analytics/ranges";
import { LONGEST_RANGE, NO_NARROWING } from "@/components/analytics/usage-filter";
import { useDefaultRange } from "@/components/analytics/use-default-range";
import { useApiQuery } from "@/components/api/use-api-query";
import { formatCount } from "@/components/format/numbers";
import { usePage } from "@/components/lists/use-page";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { Stat, StatGrid } from "@/components/ui/stat";
import type { ListedTest } from "@/lib/ab-tests/report-schema";
import type { RequestPage } from "@/lib/requests/schema";
import type { Range } from "@/lib/totals/schema";
import type { Analytics } from "@/lib/usage/schema";
import type { Page } from "@/lib/values/list-query";
import { Checklist } from "./checklist";
import { TotalSavedCard } from "./total-saved-card";

const COSTLIEST_SHOWN = 5;
const TESTS_SHOWN = 10;
/** The first test is suggested for the dearest of this many models. */
const MODELS_COMPARED = 200;

const LIVE = { live: true };

function ActiveTestsStat({ total }: { total: number }) {
  const running = usePage("tests", { status: "running", limit: 1 }, LIVE).data?.total;
  const inShadow = usePage("tests", { status: "running", kind: "shadow", limit: 1 }, LIVE).data?.total;
  const note =
    running === undefined ? null : `${running} running${inShadow ? `, ${inShadow} in shadow` : ""}`;
  return <Stat label="Active tests" value={total} note={note} />;
}

function Summary({ range, live }: { range: Range; live: Page<ListedTest> }) {
  const query = useApiQuery<Analytics>("/api/analytics", { range, limit: COSTLIEST_SHOWN }, LIVE);
  const measures = [MEASURES.cost, MEASURES.calls, MEASURES.errors];
  return (
    <QueryView query={query}>
      {(analytics) => (
        <>
          <StatGrid>
            {measures.map((measure) => (
              <MeasureStat key={measure.label} measure={measure} figures={analytics.totals} />
            ))}
            <ActiveTestsStat total={live.total} />
          </StatGrid>
          {live.total > 0 && (
            <Card
              flush
              title="Active tests"
              description={
                live.total > TESTS_SHOWN && `The newest ${TESTS_SHOWN} of ${formatCount(live.total)}.`
              }
              actions={
                live.total > TESTS_SHOWN && (
                  <ButtonLink size="sm" href="/prompts/ab-tests">
                    View all tests
                  </ButtonLink>
                )
              }
            >
              <TestTable tests={live.data} />
            </Card>
          )}
          <FallbacksCard fallbacks={analytics.fallbacks} />
          <Card
            flush
            title="Costliest models"
            actions={
              <ButtonLink size="sm" href="/analytics">
                View analytics
              </ButtonLink>
            }
          >
            {analytics.groups.length > 0 ? (
              <GroupTable
                groups={analytics.groups}
                grouping="model"
                measures={measures}
                filter={{ ...NO_NARROWING, range }}
              />
            ) : (
              <EmptyState title="No calls in this period">Analytics has longer ranges.</EmptyState>
            )}
          </Card>
        </>
      )}
    </QueryView>
  );
}

export function Overview() {
  const models = usePage("models", { limit: MODELS_COMPARED });
  const keys = usePage("keys", { revoked: false, limit: 1 });
  const started = usePage("tests", { started: true, limit: 1 }, LIVE);
  const live = useApiQuery<Page<ListedTest>>("/api/ab-tests", { live: true, limit: TESTS_SHOWN }, LIVE);
  const newest = { range: LONGEST_RANGE, limit: 1 };
  const calls = useApiQuery<RequestPage>("/api/requests", newest, LIVE);
  const answered = useApiQuery<RequestPage>("/api/requests", { ...newest, success: true }, LIVE);
  const range = useDefaultRange();
  const missing = [models, keys, started, live, calls, answered].filter(({ data }) => data === undefined);
  const waiting = missing.find(({ isError }) => isError) ?? missing[0];
  const hasCalls = Boolean(calls.data?.total);
  const progress = {
    model: Boolean(models.data?.total),
    key: Boolean(keys.data?.total),
    call: Boolean(answered.data?.total),
    test: Boolean(started.data?.total),
  };

  return (
    <>
      <PageHeader title="Overview" description={hasCalls && range && `${RANGE_LABELS[range]}.`} />
      {waiting && <QueryView<unknown> query={waiting}>{() => null}</QueryView>}
      {!waiting && models.data && live.data && (
        <>
          <PromptsOffBanner tests={live.data.data} />
          <Checklist progress={progress} models={models.data.data} lastCall={calls.data?.data[0]} />
          {progress.test && <TotalSavedCard />}
          {hasCalls && range && <Summary range={range} live={live.data} />}
        </>
      )}
    </>
  );
}
