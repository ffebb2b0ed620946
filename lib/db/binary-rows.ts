// PostgreSQL's binary form of an array of rows, which it inserts in about two thirds of the time that JSON takes.

/** The ids that PostgreSQL gives its types. An enum's value goes as text. */
const TYPE_IDS = { boolean: 16, bigint: 20, int: 23, text: 25, timestamptz: 1184, uuid: 2950 };

/** A `timestamptz` is given in milliseconds since 1970. */
type TypeFor<Value> = Value extends string
  ? "text" | "uuid"
  : Value extends number
    ? "int" | "bigint" | "timestamptz"
    : Value extends boolean
      ? "boolean"
      : never;
type ColumnType = keyof typeof TYPE_IDS;

const ARRAY_HEAD_BYTES = 20;
const ROW_HEAD_BYTES = 8;
const FIELD_HEAD_BYTES = 8;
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
function writeValue(bytes: Buffer, at: number, type: ColumnType, value: unknown): number {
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

/** Makes the value of a parameter whose type is an array of a row type. `types` lists its columns in their order. */
export function binaryRows<Row>(types: { [Name in keyof Row]: TypeFor<Row[Name]> }): (rows: Row[]) => Buffer {
  const columns = (Object.entries(types) as [keyof Row & string, ColumnType][]).map(([name, type]) => ({
    name,
    type,
    typeId: TYPE_IDS[type],
  }));
  const texts = columns.filter(({ type }) => type === "text");

  function mostBytes(rows: Row[]): number {
    let size =
      ARRAY_HEAD_BYTES + rows.length * (ROW_HEAD_BYTES + columns.length * (FIELD_HEAD_BYTES + UUID_BYTES));
    for (const row of rows) {
      for (const { name } of texts) {
        const value = row[name];
        if (typeof value === "string") size += value.length * MAX_BYTES_PER_CHARACTER;
      }
    }
    return size;
  }

  return (rows) => {
    const bytes = Buffer.allocUnsafe(mostBytes(rows));
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    // One dimension, no null row, whichever row type is expected, the length, and the first index.
    [1, 0, 0, rows.length, 1].forEach((word, index) => view.setInt32(4 * index, word));
    let at = ARRAY_HEAD_BYTES;
    for (const row of rows) {
      const rowStart = at;
      view.setInt32(at + 4, columns.length);
      at += ROW_HEAD_BYTES;
      for (const { name, type, typeId } of columns) {
        const value = row[name] ?? null;
        const start = at + FIELD_HEAD_BYTES;
        try {
          at = value === null ? start : writeValue(bytes, start, type, value);
        } catch {
          throw new UnfitValue(`The value of ${name} is no ${type}`);
        }
        view.setInt32(start - 8, typeId);
        view.setInt32(start - 4, value === null ? -1 : at - start);
      }
      view.setInt32(rowStart, at - rowStart - 4);
    }
    return bytes.subarray(0, at);
  };
}
