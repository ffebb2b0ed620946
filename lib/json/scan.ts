// Walks JSON text without building values, so that parts of it can be kept exactly as they were sent.
import { transcode } from "node:buffer";

const QUOTE = 0x22;
export const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
const ZERO = 0x30;
const NINE = 0x39;

/** Every integer of this many digits fits a double. */
const SAFE_DIGITS = 15;

const MAX_DEPTH = 200;
/** Parsed, a tiny value takes twenty times its text, so size alone does not bound memory. */
const MAX_VALUES = 1_000_000;

/** The text is not the JSON that was expected. The message never quotes it. */
export class BadJson extends Error {}

/** The position of the quote that closes the string opened at `start`. */
export function closingQuote(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

export interface Outline {
  /** The text of each member of an object, or of each item of an array. */
  parts: string[];
  /** Outside the strings, there are more digits in a row than a double is sure to keep. */
  hasLongNumbers: boolean;
}

/** Throws past the limits above. */
export function outlineOf(text: string): Outline {
  const parts: string[] = [];
  let hasLongNumbers = false;
  let digits = 0;
  let depth = 0;
  let values = 0;
  let start = 0;
  const endPart = (at: number) => {
    const part = text.slice(start, at).trim();
    if (part) parts.push(part);
    start = at + 1;
  };
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    digits = code >= ZERO && code <= NINE ? digits + 1 : 0;
    if (digits > SAFE_DIGITS) hasLongNumbers = true;
    switch (code) {
      case QUOTE:
        at = closingQuote(text, at);
        continue;
      case OPEN_OBJECT:
      case OPEN_ARRAY:
        if (++depth > MAX_DEPTH) throw new BadJson(`The body is nested deeper than ${MAX_DEPTH} levels`);
        if (depth === 1) start = at + 1;
        break;
      case CLOSE_OBJECT:
      case CLOSE_ARRAY:
        if (--depth === 0) endPart(at);
        continue;
      case COMMA:
        if (depth === 1) endPart(at);
        break;
      default:
        continue;
    }
    if (++values > MAX_VALUES) throw new BadJson("The body holds more than 1,000,000 JSON values");
  }
  return { parts, hasLongNumbers };
}

export function decodeBody(bytes: Uint8Array): string {
  try {
    // `TextDecoder` takes up to ten times as long on text that is not all ASCII.
    return transcode(bytes, "utf8", "utf16le")
      .toString("utf16le")
      .replace(/^\ufeff/, "");
  } catch {
    throw new BadJson("The body is not UTF-8 text");
  }
}

/** For text that `outlineOf` has found to be within the limits. */
export function parseOrRefuse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position \d+/.exec(String(error));
    throw new BadJson(`The body is not valid JSON${position ? ` (at ${position[0]})` : ""}`);
  }
}

/** The limits are checked before the parser spends memory on it. */
export function parseBody(text: string): unknown {
  outlineOf(text);
  return parseOrRefuse(text);
}
