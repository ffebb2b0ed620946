// The fields that many bodies share. Each takes its value as people type it.
import { z } from "zod";

export const Name = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(255, "must have at most 255 characters");

export const Id = z.preprocess(tidy, z.guid("must be a UUID"));

export const Email = z.preprocess(tidy, z.email("must be an e-mail address").max(254));

export const Dollars = z.number().min(0, "must not be negative").max(1e9, "must be at most 1,000,000,000");

export const Timestamp = z.iso.datetime();

export const NoFields = z.strictObject({});

function tidy(value: unknown): unknown {
  return typeof value === "string" ? value.trim().toLowerCase() : value;
}

export const choice = <const Values extends readonly [string, ...string[]]>(values: Values) =>
  z.preprocess(tidy, z.enum(values, `must be one of ${values.join(", ")}`));

/** For query parameters, which arrive as text. */
export const QueryFlag = choice(["true", "false"]).transform((value) => value === "true");

export function queryInteger(min: number, max: number, rule: string) {
  const digits = (value: unknown) =>
    typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
  return z.preprocess(digits, z.int(rule).min(min, rule).max(max, rule));
}

export const Paging = z.object({
  limit: queryInteger(1, 1000, "must be an integer between 1 and 1000").default(100),
  offset: queryInteger(0, Number.MAX_SAFE_INTEGER, "must be a non-negative integer (0 or more)").default(0),
});
export type Paging = z.infer<typeof Paging>;

export const pageOf = <Row extends z.ZodType>(row: Row) =>
  z.object({ data: z.array(row), total: z.number() });
