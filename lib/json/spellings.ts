import { randomUUID } from "node:crypto";
import { groupBy } from "@/lib/values/group-by";
import { written } from "./byte-text";
import { closingQuote } from "./scan";
import { isObject } from "./values";

/** A shorter string is quicker to write than to look up. */
const MIN_LENGTH = 200;
/** Bounds the comparisons for one look-up. */
const MAX_OF_ONE_LENGTH = 8;
/** Holds a long string's place while the rest is written. It is random, so that no string of a caller's can be it. */
const STAND_IN = randomUUID();

/** A value, and the bytes of the JSON from which it was parsed. */
export type Source = [value: unknown, bytes: string];

/**
 * Adds every name and string of a value to `strings`, in the order in which its JSON had them. False if that order
 * is not known, since JavaScript moves names that are numbers to the front of their object.
 */
function collect(value: unknown, strings: string[]): boolean {
  if (typeof value === "string") strings.push(value);
  else if (Array.isArray(value)) return value.every((item) => collect(item, strings));
  else if (isObject(value))
    for (const name in value) {
      strings.push(name);
      if (name.charAt(0) <= "9" && /^\d+$/.test(name)) return false;
      if (!collect(value[name], strings)) return false;
    }
  return true;
}

/**
 * Each long string of the value beside its spelling, which is its JSON in the bytes. They are matched by their order,
 * so the value must not have been changed since it was parsed. Empty if the order is in doubt.
 */
function longStrings([value, bytes]: Source): [text: string, spelling: string][] {
  const strings: string[] = [];
  if (bytes.length < MIN_LENGTH || !collect(value, strings)) return [];
  const pairs: [string, string][] = [];
  let end = 0;
  for (const text of strings) {
    const start = bytes.indexOf('"', end);
    end = closingQuote(bytes, start) + 1;
    if (text.length >= MIN_LENGTH) pairs.push([text, bytes.slice(start, end)]);
  }
  // Strings are left over where a name is repeated, since the parser keeps only one of its values.
  return bytes.includes('"', end) ? [] : pairs;
}

/**
 * Writes JSON, and copies each long string that came in a body as it was spelt there. A translated
 * call is mostly such strings, and escaping and encoding them anew would be a third of its work.
 */
export class Spellings {
  /** By their length, since hashing a string takes as long as encoding it. */
  private known: Map<number, [text: string, spelling: string][]> | undefined;

  /** `sources` is called only once a long string is met. */
  constructor(private readonly sources: () => Source[]) {}

  /** The value's JSON, as bytes. */
  write(value: unknown): string {
    const copied: string[] = [];
    const bytes = written(this.withStandIns(value, copied));
    if (copied.length === 0) return bytes;
    return bytes.split(`"${STAND_IN}"`).reduce((all, piece, index) => all + copied[index - 1] + piece);
  }

  private withStandIns(value: unknown, copied: string[]): unknown {
    if (typeof value === "string") {
      const spelling = value.length >= MIN_LENGTH && this.spellingOf(value);
      if (spelling) copied.push(spelling);
      return spelling ? STAND_IN : value;
    }
    if (Array.isArray(value)) return value.map((item) => this.withStandIns(item, copied));
    if (!isObject(value)) return value;
    let result = value;
    for (const name in value) {
      const before = copied.length;
      const inner = this.withStandIns(value[name], copied);
      if (copied.length === before) continue;
      if (result === value) result = { ...value };
      result[name] = inner;
    }
    return result;
  }

  private spellingOf(text: string): string | undefined {
    this.known ??= groupBy(this.sources().flatMap(longStrings), ([{ length }]) => length);
    return this.known
      .get(text.length)
      ?.slice(0, MAX_OF_ONE_LENGTH)
      .find(([known]) => known === text)?.[1];
  }
}
