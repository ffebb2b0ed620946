const NANOS_PER_DOLLAR = 1e9;

export const toNanos = (dollars: number): bigint => BigInt(dollars.toFixed(9).replace(".", ""));

export function toDollars(nanos: number | bigint): number;
export function toDollars(nanos: number | bigint | null): number | null;
export function toDollars(nanos: number | bigint | null): number | null {
  return nanos === null ? null : Number(nanos) / NANOS_PER_DOLLAR;
}

/** Dollars with every digit and no exponent: 94 nano-dollars are "0.000000094". */
export function plainDollars(nanos: number | bigint): string {
  const digits = BigInt(nanos).toString().padStart(10, "0");
  const fraction = digits.slice(-9).replace(/0+$/, "");
  return fraction ? `${digits.slice(0, -9)}.${fraction}` : digits.slice(0, -9);
}
