// Text can be held as its UTF-8 bytes, one character for each. JSON's own punctuation reads the same in that
// form, so what passes through can be cut and joined without ever being decoded or encoded.
import { stringifyExact } from "./exact-json";

export const asBytes = (text: string): string => Buffer.from(text).toString("latin1");
export const asText = (bytes: string): string => Buffer.from(bytes, "latin1").toString();

/** A value's JSON, as bytes. */
export const written = (value: unknown): string => asBytes(stringifyExact(value));
