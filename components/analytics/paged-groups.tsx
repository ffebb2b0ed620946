import { useState } from "react";
import { useApiQuery } from "@/components/api/use-api-query";
import { PAGE_SIZE } from "@/components/lists/use-page";
import { Pagination } from "@/components/ui/pagination";
import { QueryView } from "@/components/ui/query-view";
import type { Analytics, Grouping } from "@/lib/usage/schema";
import { GroupTable } from "./group-table";
import type { Measure } from "./measures";
import type { Filter } from "./usage-filter";

/** One page of groups, and the figures of all. */
export const useAnalytics = (
  filter: Filter,
  grouping: Grouping,
  offset: number,
  options: Parameters<typeof useApiQuery>[2],
) =>
  useApiQuery<Analytics>(
    "/api/analytics",
    { ...filter, group_by: grouping, limit: PAGE_SIZE, offset },
    options,
  );

interface Props {
  grouping: Grouping;
  measures: Measure[];
  filter: Filter;
}

export function PagedGroups(props: Props) {
  const [offset, setOffset] = useState(0);
  // The first page is the answer that the charts come from, which is kept fresh for them.
  const query = useAnalytics(props.filter, props.grouping, offset, { live: offset > 0, keepPrevious: true });
  return (
    <QueryView query={query}>
      {({ groups, group_count }) => (
        <>
          <GroupTable groups={groups} {...props} />
          {(group_count > PAGE_SIZE || offset > 0) && (
            <Pagination offset={offset} limit={PAGE_SIZE} total={group_count} onChange={setOffset} />
          )}
        </>
      )}
    </QueryView>
  );
}
