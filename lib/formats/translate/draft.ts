import { hasLongIntegers, parseExact } from "@/lib/json/exact-json";
import { ObjectText } from "@/lib/json/object-text";
import type { Spellings } from "@/lib/json/spellings";
import { isObject, type JsonObject, objectOf } from "@/lib/json/values";
import { merged } from "@/lib/values/merged";

/** A provider's body while it is being edited. A field that is never changed keeps the caller's exact text. */
export class Draft {
  readonly values: JsonObject;
  private readonly changed: Set<string>;

  /** `text` spells `values`, and is null for a body that Splitlane wrote. */
  constructor(
    values: JsonObject,
    private readonly text: ObjectText | null,
  ) {
    // A copy that is cheap to add fields to.
    this.values = merged(values, {});
    this.changed = new Set(text ? [] : Object.keys(values));
  }

  get isChanged(): boolean {
    return this.changed.size > 0;
  }

  /** Undefined for null too. */
  get(name: string): unknown {
    return Object.hasOwn(this.values, name) ? (this.values[name] ?? undefined) : undefined;
  }

  /** For a field that will be written anew and may hold numbers of the caller's own. */
  exact(name: string): unknown {
    const raw = this.text?.mayHaveLongNumbers && !this.changed.has(name) && this.text.raw(name);
    return raw && hasLongIntegers(raw)
      ? (parseExact(`{"value":${raw}}`)?.value ?? this.get(name))
      : this.get(name);
  }

  /** Undefined takes the field out. */
  set(name: string, value: unknown): void {
    if (value === this.values[name]) return;
    this.values[name] = value;
    this.changed.add(name);
  }

  /** Sets a field of an object. An object that this leaves empty goes too. */
  setIn(name: string, inner: string, value: unknown): void {
    if (objectOf(this.get(name))[inner] !== value)
      this.set(name, withField(this.exact(name), [inner], value));
  }

  /** Takes a name or a dotted path, and says whether there was anything to take out. */
  delete(path: string): boolean {
    if (!(path in this.values) && !path.includes(".")) return false;
    const [name = "", ...rest] = path.split(".");
    const found = rest.reduce((value, step) => objectOf(value)[step], this.get(name));
    if (found !== undefined)
      this.set(name, rest.length > 0 ? withField(this.exact(name), rest, undefined) : undefined);
    else if (rest.length === 0 && this.values[name] === null) this.set(name, undefined);
    return found != null;
  }

  toText(spellings: Spellings): ObjectText {
    const text = this.text?.copy() ?? ObjectText.of(undefined);
    for (const name of this.changed) {
      if (this.values[name] === undefined) text.delete(name);
      else text.set(name, this.values[name], spellings);
    }
    return text;
  }
}

function withField(object: unknown, [name = "", ...rest]: string[], value: unknown): JsonObject | undefined {
  const old = isObject(object) ? object : {};
  const copy = merged(old, { [name]: rest.length > 0 ? withField(old[name], rest, value) : value });
  return Object.values(copy).some((each) => each !== undefined) ? copy : undefined;
}

/** Maps each item to one, several or none. Gives the very same list if nothing changed, so that its text is kept. */
export function editList(
  list: unknown,
  edit: (item: JsonObject, index: number) => JsonObject | JsonObject[],
): unknown {
  if (!Array.isArray(list)) return list;
  const items: unknown[] = list;
  const results = items.map((item, index) => (isObject(item) ? edit(item, index) : item));
  if (results.every((result, index) => result === items[index])) return list;
  return results.flatMap((result, index) => (result === items[index] ? [result] : result));
}

/** The very same object if it has these values already. Undefined takes a field out. */
export function edited(object: JsonObject, changes: JsonObject): JsonObject {
  for (const name in changes) if (object[name] !== changes[name]) return merged(object, changes);
  return object;
}
