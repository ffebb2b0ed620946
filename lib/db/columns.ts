// Rows travel to a SQL function as one array for each column, passed by name. So a process that knows
// fewer columns than the function does can still call it.
import { z } from "zod";
import { binaryArray, type ElementType } from "./binary-array";

export interface Column<Schema extends z.ZodType = z.ZodType> {
  sentAs: ElementType;
  /** The column's own type, where it travels as text. */
  castTo?: string;
  /** Checks a value that is read back from a file. */
  schema: Schema;
}

export const uuid = { sentAs: "uuid", schema: z.string() } satisfies Column;
export const text = { sentAs: "text", schema: z.string() } satisfies Column;
export const int = { sentAs: "int", schema: z.number() } satisfies Column;
export const bigint = { sentAs: "bigint", schema: z.number() } satisfies Column;
export const boolean = { sentAs: "boolean", schema: z.boolean() } satisfies Column;
/** Milliseconds since 1970. */
export const time = { sentAs: "timestamptz", schema: z.number() } satisfies Column;

export const oneOf = <const Values extends readonly string[]>(enumType: string, values: Values) =>
  ({ sentAs: "text", castTo: `splitlane.${enumType}`, schema: z.enum(values) }) satisfies Column;

export const json = <Schema extends z.ZodType>(schema: Schema) =>
  ({ sentAs: "text", castTo: "jsonb", schema }) satisfies Column;

/** A file that was written before the column existed reads as null too. */
export const nullable = <Schema extends z.ZodType>(column: Column<Schema>) =>
  ({ ...column, schema: column.schema.nullable().default(null) }) satisfies Column;

type Columns = Record<string, Column>;

export type RowOf<Table extends Columns> = { [Name in keyof Table]: z.output<Table[Name]["schema"]> };

export const schemaOf = <Table extends Columns>(table: Table) =>
  z.object(
    Object.fromEntries(Object.entries(table).map(([name, { schema }]) => [name, schema])) as {
      [Name in keyof Table]: Table[Name]["schema"];
    },
  );

/** The parameters of a SQL function that takes these columns. */
export const parametersOf = (table: Columns): string =>
  Object.entries(table)
    .map(([name, { sentAs }]) => `${name} ${sentAs}[] DEFAULT NULL`)
    .join(", ");

/** The arguments of a call to such a function: `id => $1, cost => $2`. */
export const argumentsOf = (table: Columns): string =>
  Object.keys(table)
    .map((name, index) => `${name} => $${index + 1}`)
    .join(", ");

/** The values of those arguments. A null row is null in every column. */
export function arraysOf<Table extends Columns>(
  table: Table,
  rows: (Record<keyof Table, unknown> | null)[],
): (Buffer | null)[] {
  return Object.entries(table).map(([name, { sentAs, castTo }]) => {
    const values = rows.map((row) => row?.[name]);
    return binaryArray(
      name,
      sentAs,
      castTo === "jsonb" ? values.map((value) => value && JSON.stringify(value)) : values,
    );
  });
}
