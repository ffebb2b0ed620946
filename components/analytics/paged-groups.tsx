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
  /** The answer that the charts come from. */
  firstPage: Analytics;
  grouping: Grouping;
  measures: Measure[];
  filter: Filter;
}

export function PagedGroups({ firstPage, ...props }: Props) {
  const [offset, setOffset] = useState(0);
  const isLater = offset > 0;
  const laterPage = useAnalytics(props.filter, props.grouping, offset, {
    enabled: isLater,
    live: true,
    keepPrevious: true,
  });
  const table = ({ groups }: Analytics) => <GroupTable groups={groups} {...props} />;
  return (
    <>
      {isLater ? <QueryView query={laterPage}>{table}</QueryView> : table(firstPage)}
      {(isLater || firstPage.group_count > PAGE_SIZE) && (
        <Pagination offset={offset} limit={PAGE_SIZE} total={firstPage.group_count} onChange={setOffset} />
      )}
    </>
  );
}
