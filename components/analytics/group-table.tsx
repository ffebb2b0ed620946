import Link from "next/link";
import { apiUrl } from "@/components/api/client";
import { formatCount } from "@/components/format/numbers";
import { TestVariant } from "@/components/lists/names";
import { type Column, DataTable } from "@/components/ui/data-table";
import type { Grouping } from "@/lib/usage/schema";
import { type Group, groupName, GROUPS } from "./groups";
import { measureColumn } from "./measure-figures";
import type { Measure } from "./measures";
import { ModelName } from "./model-name";
import { TestCheaperLink } from "./test-cheaper-link";
import type { Filter } from "./usage-filter";

interface Props {
  groups: Group[];
  grouping: Grouping;
  measures: Measure[];
  filter: Filter;
}

export function GroupTable({ groups, grouping, measures, filter }: Props) {
  const { label, parameter } = GROUPS[grouping];

  function nameCell(group: Group) {
    const name = groupName(group, grouping);
    if (group.id === null) return <span className="text-muted">{name}</span>;
    return (
      <Link
        href={apiUrl("/requests", { ...filter, [parameter]: group.id })}
        className="font-medium hover:underline"
      >
        {grouping === "model" ? (
          <ModelName name={group.id} />
        ) : (
          <TestVariant testId={grouping === "variant" ? filter.test_id : null} name={name} />
        )}
      </Link>
    );
  }

  const columns: Column<Group>[] = [{ header: label, cell: nameCell }, ...measures.map(measureColumn)];
  if (groups.some(({ failed_over }) => failed_over > 0))
    columns.push({
      header: "Failed over",
      numeric: true,
      cell: ({ failed_over }) => formatCount(failed_over),
    });
  if (grouping === "model" && !filter.purpose) {
    columns.push({
      header: "Actions",
      actions: true,
      cell: ({ id }) => id && <TestCheaperLink model={id} />,
    });
  }
  return (
    <DataTable label={`Usage by ${grouping}`} columns={columns} rows={groups} rowKey={({ id }) => id ?? ""} />
  );
}
