const PLAIN = /^-?(\d+\.?\d*|\.\d+)$/;
const GROUPED = /^-?\d{1,3}(,\d{3})+$/;

const bare = (text: string) => text.trim().replace(/^\$\s*|\s*%$/g, "");

export interface NumberRule {
  min: number;
  max: number;
  whole?: boolean;
  optional?: boolean;
}

/** A number as people type it, with a dollar or percent sign or none. Null for an empty field. */
export function readNumber(text: string): number | null {
  const digits = bare(text);
  if (digits === "") return null;
  return PLAIN.test(digits) || GROUPED.test(digits) ? Number(digits.replaceAll(",", "")) : NaN;
}

/** A percentage as a fraction, without the dust that dividing by 100 leaves. */
export const readShare = (text: string): number => Number(((readNumber(text) ?? NaN) / 100).toFixed(9));
export const shareText = (share: number): string => String(Number((share * 100).toFixed(7)));

export const numberText = (value: number | null | undefined): string =>
  value?.toLocaleString("en-US", { useGrouping: false, maximumFractionDigits: 9 }) ?? "";

export function numberProblem(text: string, { min, max, whole, optional }: NumberRule): string | null {
  const value = readNumber(text);
  if (value === null && optional) return null;
  // Where fractions are allowed, 1,500 is one and a half to many people.
  if (!whole && text.includes(",")) return "Leave out commas, and use a point for decimals.";
  if (value !== null && value >= min && value <= max && (!whole || Number.isInteger(value))) return null;
  const [from, to] = [min, max].map((limit) => limit.toLocaleString("en-US"));
  return `Enter a ${whole ? "whole " : ""}number from ${from} to ${to}.`;
}
