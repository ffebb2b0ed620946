// PostgreSQL's binary form of an array, which it reads much faster than text or JSON.

/** The ids that PostgreSQL gives its types. A `timestamptz` is given in milliseconds since 1970. */
const TYPE_IDS = { boolean: 16, bigint: 20, int: 23, text: 25, timestamptz: 1184, uuid: 2950 };
export type ElementType = keyof typeof TYPE_IDS;

const HEAD_BYTES = 20;
const LENGTH_BYTES = 4;
const UUID_BYTES = 16;
const MAX_BYTES_PER_CHARACTER = 3;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0);
const DASH = 0x2d;

/** Carries the code with which PostgreSQL would have refused the value. */
class UnfitValue extends Error {
  readonly code = "22P03";
}

const HEX_DIGITS = Int16Array.from({ length: 128 }, (_, code) => {
  const digit = parseInt(String.fromCharCode(code), 16);
  return Number.isNaN(digit) ? -1 : digit;
});

function writeUuid(bytes: Buffer, at: number, text: string): number {
  let from = 0;
  for (let index = 0; index < UUID_BYTES; index++) {
    if (text.charCodeAt(from) === DASH) from++;
    const high = HEX_DIGITS[text.charCodeAt(from++)] ?? -1;
    const low = HEX_DIGITS[text.charCodeAt(from++)] ?? -1;
    if (high < 0 || low < 0) throw new RangeError();
    bytes[at + index] = high * 16 + low;
  }
  if (from !== text.length) throw new RangeError();
  return at + UUID_BYTES;
}

/** Gives the position after the value. Throws if it does not fit the type. */
function writeValue(bytes: Buffer, at: number, type: ElementType, value: unknown): number {
  if (typeof value === "string") {
    if (type === "uuid") return writeUuid(bytes, at, value);
    if (type === "text") return at + bytes.write(value, at);
  } else if (typeof value === "number" && Number.isInteger(value)) {
    if (type === "int") return bytes.writeInt32BE(value, at);
    if (type === "bigint") return bytes.writeBigInt64BE(BigInt(value), at);
    if (type === "timestamptz") return bytes.writeBigInt64BE(BigInt(value - POSTGRES_EPOCH_MS) * 1000n, at);
  } else if (typeof value === "boolean" && type === "boolean") {
    return bytes.writeUInt8(Number(value), at);
  }
  throw new TypeError();
}

/** Null if every value is null, which `unnest` reads alike beside a longer array. `name` is for the error. */
export function binaryArray(name: string, type: ElementType, values: unknown[]): Buffer | null {
  let mostBytes = HEAD_BYTES + values.length * (LENGTH_BYTES + UUID_BYTES);
  let nulls = 0;
  for (const value of values) {
    if (value == null) nulls++;
    else if (type === "text" && typeof value === "string")
      mostBytes += value.length * MAX_BYTES_PER_CHARACTER;
  }
  if (nulls === values.length) return null;

  const bytes = Buffer.allocUnsafe(mostBytes);
  // One dimension, whether there is a null, the elements' type, the length, and the first index.
  [1, Math.sign(nulls), TYPE_IDS[type], values.length, 1].forEach((word, index) =>
    bytes.writeInt32BE(word, 4 * index),
  );
  let at = HEAD_BYTES;
  for (const value of values) {
    const start = at + LENGTH_BYTES;
    try {
      at = value == null ? start : writeValue(bytes, start, type, value);
    } catch {
      throw new UnfitValue(`The value of ${name} is no ${type}`);
    }
    bytes.writeInt32BE(value == null ? -1 : at - start, start - LENGTH_BYTES);
  }
  return bytes.subarray(0, at);
}
