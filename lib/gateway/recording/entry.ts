// All that is written for one call. The spool and backups keep it as JSON, so its shape is a stored format.
import { z } from "zod";
import { CallRow } from "@/lib/call-rows/columns";
import { bigint, nullable, schemaOf, time } from "@/lib/db/columns";
import { objectOf } from "@/lib/json/values";

/** Raise it for any change but a new nullable column, and teach `readEntry` the step from the one before. */
export const ENTRY_FORMAT = 2;

/** How a metered call's reservation is settled. */
export const SETTLEMENT_COLUMNS = {
  charge_nanos: bigint,
  /** What it used beyond its reservation. Negative where it used less. */
  extra_tokens: bigint,
  /** Null if the call was admitted without the database. */
  minute_start: nullable(time),
};

const Entry = z.object({
  format: z.literal(ENTRY_FORMAT),
  row: CallRow,
  settlement: schemaOf(SETTLEMENT_COLUMNS).nullable(),
});
export type Entry = z.infer<typeof Entry>;

/** Format 1 named no format, and had a flag in place of a purpose. */
function fromFormat1({ row, settlement }: Record<string, unknown>) {
  const purpose = objectOf(row).playground === true ? "playground" : "traffic";
  return { format: 2, row: { ...objectOf(row), purpose }, settlement };
}

/** A stored entry of this or any earlier format. One that a newer Splitlane wrote is left for it. */
export function readEntry(stored: unknown): Entry | "newer" | "damaged" {
  const value = objectOf(stored);
  if (Number(value.format) > ENTRY_FORMAT) return "newer";
  return Entry.safeParse(value.format === undefined ? fromFormat1(value) : value).data ?? "damaged";
}
