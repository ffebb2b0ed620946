// A backup is gzipped lines of JSON: a header, then for each table its name and one line for each row.
// A file that is cut short fails gzip's own check. Every later version has to read this format.
import { z } from "zod";

export const BACKUP_FORMAT = 1;

const StoredRows = z.array(z.record(z.string(), z.union([z.string(), z.number(), z.null()])));

export const Header = z.object({
  splitlane_backup: z.number(),
  /** The rows fit the schema as it is after these. */
  migrations: z.array(z.string().regex(/^\w+$/)),
  /** Null where it came from SPLITLANE_SECRET, which its owner keeps. */
  secret: z.string().nullable(),
  /** Null where a Supabase project holds them. */
  accounts: z.object({ "auth.users": StoredRows, "auth.identities": StoredRows }).nullable(),
  /** Calls that were answered but are not in the database yet. */
  spool: z.array(z.looseObject({})),
});
export type Header = z.infer<typeof Header>;

export const tableLine = (name: string): string => `${JSON.stringify(name)}\n`;

/** Null for a row, which is an object. */
export const tableNamedBy = (line: string): string | null =>
  line.startsWith('"') ? (JSON.parse(line) as string) : null;
