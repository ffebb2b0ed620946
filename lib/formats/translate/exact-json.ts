import { isInteger, parse, stringify } from "lossless-json";
import { isObject, type JsonObject } from "@/lib/json/values";

/** Every integer of 15 digits or fewer fits a double. */
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
/** Making a bigint takes more than linear time in its digits. */
const MAX_DIGITS = 1000;

function parseNumber(digits: string): number | bigint {
  const number = Number(digits);
  if (Number.isSafeInteger(number) || !isInteger(digits)) return number;
  if (digits.length > MAX_DIGITS) throw new SyntaxError("The integer is too long");
  return BigInt(digits);
}

/** The object in `text`, with a bigint wherever a double would lose digits. Null if it holds no object. */
export function parseExact(text: string): JsonObject | null {
  try {
    const value: unknown = LONG_INTEGER.test(text)
      ? parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue })
      : JSON.parse(text);
    return isObject(value) ? value : null;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

export function stringifyExact(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch (error) {
    // The native writer refuses a bigint, which spares every other body a search for one.
    if (error instanceof TypeError) return stringify(value) ?? "null";
    throw error;
  }
}

/** A tool call's `arguments` as an object. Some servers write nothing for a tool that takes none. */
export const parseArguments = (text: string): JsonObject | null =>
  text.trim() === "" ? {} : parseExact(text);
