"use client";

import { List } from "lucide-react";
import { apiUrl } from "@/components/api/client";
import { useUrlState } from "@/components/api/use-url-state";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import { Segmented } from "@/components/ui/segmented";
import { AnalyticsQuery, GROUPINGS } from "@/lib/usage/schema";
import { FallbacksCard } from "./fallbacks-card";
import { FilterBar } from "./filter-bar";
import { GROUPS } from "./groups";
import { NoCalls } from "./no-calls";
import { useAnalytics } from "./paged-groups";
import { TestCallsBanner } from "./test-calls-banner";
import { EVERY_CALL, hidesCalls, NO_FILTER, readFilter } from "./usage-filter";
import { UsageReport } from "./usage-report";
import { useDefaultRange } from "./use-default-range";

const GROUPING_OPTIONS = GROUPINGS.map((value) => ({ value, label: GROUPS[value].label }));

export function AnalyticsView() {
  const [address, update] = useUrlState({ ...NO_FILTER, group_by: "model" });
  const defaultRange = useDefaultRange();
  const filter = readFilter(address, defaultRange);
  const grouping = AnalyticsQuery.shape.group_by.catch("model").parse(address.group_by);
  // The last answer is not kept while the next loads: its groups would be labelled as another kind.
  const query = useAnalytics(filter, grouping, 0, { live: true, enabled: filter.range !== null });

  const empty = (
    <Card>
      <NoCalls isFiltered={hidesCalls(filter, defaultRange)} onShowAll={() => update(EVERY_CALL)} />
    </Card>
  );

  return (
    <>
      <PageHeader
        title="Analytics"
        description="What the calls that reached a provider cost, and how they went."
        actions={
          <>
            <Segmented
              label="Group by"
              value={grouping}
              options={GROUPING_OPTIONS}
              onChange={(group_by) => update({ group_by })}
            />
            <ButtonLink href={apiUrl("/requests", filter)} icon={<List />}>
              View requests
            </ButtonLink>
          </>
        }
      />
      <FilterBar filter={filter} onChange={update} />
      {query.data && !filter.purpose && (
        <TestCallsBanner calls={query.data.test_calls} onShow={(purpose) => update({ purpose })} />
      )}
      <QueryView
        query={query}
        empty={empty}
        isEmpty={({ totals, fallbacks }) => totals.requests === 0 && fallbacks.length === 0}
      >
        {(analytics) =>
          analytics.totals.requests === 0 ? (
            <FallbacksCard fallbacks={analytics.fallbacks} />
          ) : (
            <UsageReport analytics={analytics} grouping={grouping} filter={filter} />
          )
        }
      </QueryView>
    </>
  );
}
