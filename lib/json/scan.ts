// Walks JSON text without building values, so that parts of it can be kept exactly as they were sent.

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;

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

/** The text of each member of an object, or of each item of an array. Throws past the limits above. */
export function topLevelParts(text: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let values = 0;
  let start = 0;
  const endPart = (at: number) => {
    const part = text.slice(start, at).trim();
    if (part) parts.push(part);
    start = at + 1;
  };
  for (let at = 0; at < text.length; at++) {
    switch (text.charCodeAt(at)) {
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
  return parts;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function decodeBody(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new BadJson("The body is not UTF-8 text");
  }
}

/** The value and its top-level parts. The limits are checked before the parser spends memory on it. */
export function parseBody(text: string): { value: unknown; parts: string[] } {
  const parts = topLevelParts(text);
  try {
    return { value: JSON.parse(text), parts };
  } catch (error) {
    const position = /position \d+/.exec(String(error));
    throw new BadJson(`The body is not valid JSON${position ? ` (at ${position[0]})` : ""}`);
  }
}
