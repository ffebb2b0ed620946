import { isObject, type JsonObject } from "@/lib/json/values";
import { Untranslatable } from "../translation";
import { stringifyExact } from "./exact-json";

// Strict readers for the caller's body. Each takes the field's path, so that a refusal can name it.

export function refuse(path: string, detail?: string): never {
  const reason = `\`${path}\` has no counterpart in the provider's API`;
  throw new Untranslatable(detail ? `${reason}: ${detail}` : reason);
}

export function malformed(path: string, expected: string): never {
  throw new Untranslatable(`\`${path}\` must be ${expected}`);
}

type Reader<T> = (value: unknown, path: string) => T;

export const readString: Reader<string> = (value, path) =>
  typeof value === "string" ? value : malformed(path, "a string");

export const readBoolean: Reader<boolean> = (value, path) =>
  typeof value === "boolean" ? value : malformed(path, "true or false");

export const readNumber: Reader<number> = (value, path) =>
  typeof value === "number" && Number.isFinite(value) ? value : malformed(path, "a number");

export const readCount: Reader<number> = (value, path) =>
  typeof value === "number" && Number.isSafeInteger(value) && value > 0
    ? value
    : malformed(path, "a positive integer");

export const readObject: Reader<JsonObject> = (value, path) =>
  isObject(value) ? value : malformed(path, "an object");

export function readList<T>(value: unknown, path: string, read: Reader<T>): T[] {
  if (!Array.isArray(value)) malformed(path, "an array");
  return value.map((item, index) => read(item, `${path}[${index}]`));
}

/** Reads null as undefined, which leaves the field out of the JSON that is written. */
export function optional<T>(value: unknown, path: string, read: Reader<T>): T | undefined {
  return value == null ? undefined : read(value, path);
}

export function readChoice<const T extends string>(value: unknown, path: string, choices: readonly T[]): T {
  const text = readString(value, path);
  return choices.find((choice) => choice === text) ?? refuse(path, `use ${choices.join(", ")}`);
}

/** Both formats take a string in place of a list that holds one text part. */
export function readContent<T>(value: unknown, path: string, read: (part: JsonObject, path: string) => T) {
  if (value == null) return [];
  if (typeof value === "string") return [read({ type: "text", text: value }, path)];
  if (!Array.isArray(value)) malformed(path, "a string or an array");
  return readList(value, path, (part, partPath) => read(readObject(part, partPath), partPath));
}

export const nonEmpty = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

interface KnownFields {
  /** Translated by whoever reads the object. */
  mapped: string[];
  /** Cannot change the answer. */
  dropped?: string[];
  /** Have no counterpart, but ask for nothing at these values. */
  neutral?: Record<string, unknown[]>;
}

const MAX_NAME_LENGTH = 64;

/** The name of a field that the caller chose, cut to a length that suits a message. */
export function fieldPath(path: string, name: string): string {
  const shortName = name.slice(0, MAX_NAME_LENGTH);
  return path ? `${path}.${shortName}` : shortName;
}

/** A reader for an object that refuses every field which would otherwise be lost. */
export function shape({ mapped, dropped = [], neutral = {} }: KnownFields): Reader<JsonObject> {
  const accepted = new Set([...mapped, ...dropped]);
  const neutralTexts = new Map(
    Object.entries(neutral).map(([name, values]) => [name, values.map((value) => stringifyExact(value))]),
  );
  return (value, path) => {
    const object = readObject(value, path);
    for (const name in object) {
      if (accepted.has(name) || object[name] === null) continue;
      if (!neutralTexts.get(name)?.includes(stringifyExact(object[name]))) refuse(fieldPath(path, name));
    }
    return object;
  };
}
