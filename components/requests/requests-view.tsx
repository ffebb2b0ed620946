"use client";

import { ChartColumn, SearchX } from "lucide-react";
import { FilterBar } from "@/components/analytics/filter-bar";
import { NoCalls } from "@/components/analytics/no-calls";
import {
  EVERY_CALL,
  hidesCalls,
  LONGEST_RANGE,
  NO_FILTER,
  readFilter,
} from "@/components/analytics/usage-filter";
import { useDefaultRange } from "@/components/analytics/use-default-range";
import { useDirectory } from "@/components/analytics/use-directory";
import { apiUrl } from "@/components/api/client";
import { useApiQuery } from "@/components/api/use-api-query";
import { useUrlState } from "@/components/api/use-url-state";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pagination } from "@/components/ui/pagination";
import { QueryView } from "@/components/ui/query-view";
import { Segmented } from "@/components/ui/segmented";
import { Paging, QueryFlag } from "@/lib/fields";
import type { RequestPage } from "@/lib/requests/schema";
import { RequestDialog } from "./request-dialog";
import { RequestTable } from "./request-table";
import { SearchBox } from "./search-box";

const PAGE_SIZE = 50;

const DEFAULTS = { ...NO_FILTER, search: "", success: "", offset: "0", request: "" };

const SUCCESS_OPTIONS = [
  { value: "", label: "All" },
  { value: "true", label: "Succeeded" },
  { value: "false", label: "Failed" },
];

function NotFound({ isFiltered, onShowAll }: { isFiltered: boolean; onShowAll: () => void }) {
  return (
    <EmptyState
      title="No call has this id"
      icon={<SearchX />}
      action={isFiltered && <Button onClick={onShowAll}>Search without filters</Button>}
    >
      Enter a whole request id, reply id, end user or unit. A call that the gateway refused never reached a
      provider, and is not in the log.
    </EmptyState>
  );
}

export function RequestsView() {
  const [address, update] = useUrlState(DEFAULTS);
  const defaultRange = useDefaultRange();
  const directory = useDirectory();

  const search = address.search.trim();
  const filter = readFilter(address, search ? LONGEST_RANGE : defaultRange);
  const success = String(QueryFlag.safeParse(address.success).data ?? "");
  const offset = Paging.shape.offset.catch(0).parse(address.offset);
  const query = useApiQuery<RequestPage>(
    "/api/requests",
    { ...filter, search, success, offset, limit: PAGE_SIZE },
    // Later pages stand still, since each new call would push their rows along.
    { live: offset === 0, keepPrevious: true, enabled: filter.range !== null },
  );

  const narrow = (changes: Partial<typeof DEFAULTS>) => update({ ...changes, offset: "0" });
  const Empty = search ? NotFound : NoCalls;
  const empty = (
    <Empty
      isFiltered={success !== "" || hidesCalls(filter, defaultRange)}
      onShowAll={() => narrow({ ...EVERY_CALL, success: "" })}
    />
  );

  return (
    <>
      <PageHeader
        title="Requests"
        description="Every call that reached a provider, newest first."
        actions={
          <ButtonLink href={apiUrl("/analytics", filter)} icon={<ChartColumn />}>
            View analytics
          </ButtonLink>
        }
      />
      <div className="flex flex-col gap-2">
        <div className="flex flex-wrap gap-2">
          <SearchBox search={search} onSearch={(text) => narrow({ search: text, range: "" })} />
          <Segmented
            label="Outcome"
            value={success}
            options={SUCCESS_OPTIONS}
            onChange={(value) => narrow({ success: value })}
          />
        </div>
        <FilterBar filter={filter} directory={directory} onChange={narrow} />
      </div>
      <Card flush>
        <QueryView query={query} empty={empty} isEmpty={({ total }) => total === 0}>
          {({ data, total }) => (
            <>
              <RequestTable rows={data} directory={directory} onOpen={(request) => update({ request })} />
              <Pagination
                offset={offset}
                limit={PAGE_SIZE}
                total={total}
                onChange={(next) => update({ offset: String(next) })}
              />
            </>
          )}
        </QueryView>
      </Card>
      {address.request && (
        <RequestDialog id={address.request} directory={directory} onClose={() => update({ request: "" })} />
      )}
    </>
  );
}
