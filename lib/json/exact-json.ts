import { randomUUID } from "node:crypto";
import { stringify } from "lossless-json";
import { closingQuote } from "./scan";
import { isObject, type JsonObject } from "./values";

/** Every integer of 15 digits or fewer fits a double. */
const LONG_INTEGER = /[:,[]\s*-?(\d{16,20})/g;
/** Making a bigint takes more than linear time in its digits. */
const MAX_DIGITS = 1000;

const INTEGER_VALUE = /(?<![\w.+-])-?[1-9]\d{15,}(?![\w.])/g;

/** Whether `JSON.parse` may lose digits of this text. */
export function hasLongIntegers(text: string): boolean {
  // This settles nearly every text, at a fraction of the cost of the search below.
  if (!/\d{16}/.test(text)) return false;
  for (const [, digits] of text.matchAll(LONG_INTEGER))
    if (!Number.isSafeInteger(Number(digits))) return true;
  return false;
}

/** Turns each long integer into a marked string for the native parser, and back. A parser in JavaScript would take thirty times the text's size. */
function parseWithBigints(text: string): unknown {
  const mark = randomUUID();
  function quote(digits: string): string {
    if (digits.length > MAX_DIGITS) throw new SyntaxError("The integer is too long");
    return Number.isSafeInteger(Number(digits)) ? digits : `"${mark}${digits}"`;
  }
  const pieces: string[] = [];
  for (let at = 0; at < text.length;) {
    const found = text.indexOf('"', at);
    const open = found === -1 ? text.length : found;
    const end = closingQuote(text, open) + 1;
    pieces.push(text.slice(at, open).replace(INTEGER_VALUE, quote), text.slice(open, end));
    at = end;
  }
  return JSON.parse(pieces.join(""), (name, value: unknown) => {
    if (name.startsWith(mark)) throw new SyntaxError("A name must be a string");
    return typeof value === "string" && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value;
  });
}

/** The object in `text`, with a bigint wherever a double would lose digits. Null if it holds no object. */
export function parseExact(text: string): JsonObject | null {
  try {
    const value: unknown = hasLongIntegers(text) ? parseWithBigints(text) : JSON.parse(text);
    return isObject(value) ? value : null;
  } catch (error) {
    // Text that is nested too deeply for the stack is no object either.
    if (error instanceof SyntaxError || error instanceof RangeError) return null;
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

/** `parsed` itself, unless parsing `text` into it lost digits. */
export const exactly = (parsed: JsonObject, text: string): JsonObject =>
  (hasLongIntegers(text) && parseExact(text)) || parsed;
