import clsx from "clsx";
import type { ReactNode } from "react";

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  /** A muted second line, such as the sample count of an average. */
  note?: (row: Row) => ReactNode;
  numeric?: boolean;
  /** For sentences. Other cells stay on one line and are cut short. */
  wrap?: boolean;
  /** Buttons at the row's end, under a header that only screen readers get. */
  actions?: boolean;
}

interface Props<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  rowKey: (row: Row) => string;
}

function Cell<Row>({ column, row }: { column: Column<Row>; row: Row }) {
  const content = column.cell(row);
  if (column.actions) return <div className="-my-1 ml-auto flex w-max items-center gap-1">{content}</div>;

  const note = column.note?.(row);
  // The padding leaves room for a link's focus ring inside the clipped box.
  const fit = clsx(
    "-m-1 p-1",
    column.wrap ? "max-w-md min-w-56" : "truncate",
    !column.wrap && !column.numeric && "max-w-48 sm:max-w-64",
  );
  return (
    <>
      <div className={fit} title={typeof content === "string" ? content : undefined}>
        {content}
      </div>
      {note && <div className={clsx(fit, "text-xs text-muted")}>{note}</div>}
    </>
  );
}

export function DataTable<Row>({ label, columns, rows, rowKey }: Props<Row>) {
  return (
    <div
      role="region"
      aria-label={label}
      tabIndex={0}
      className="relative overflow-x-auto rounded-lg -outline-offset-2"
    >
      <table aria-label={label} className="w-full">
        <thead>
          <tr>
            {columns.map(({ header, numeric, actions }, index) => (
              <th
                key={index}
                scope="col"
                className={clsx(
                  "h-9 px-3 text-xs font-medium whitespace-nowrap text-muted first:pl-4 last:pr-4",
                  numeric ? "text-right" : "text-left",
                )}
              >
                <span className={clsx(actions && "sr-only")}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} className="border-t hover:bg-subtle/60">
              {columns.map((column, index) => (
                <td
                  key={index}
                  className={clsx(
                    "px-3 py-2.5 first:pl-4 last:pr-4",
                    column.numeric && "text-right tabular-nums",
                  )}
                >
                  <Cell column={column} row={row} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
