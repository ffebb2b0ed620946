import { sumOf } from "@/lib/values/sum-of";
import { asBytes, asText, written } from "./byte-text";
import {
  CLOSE_OBJECT,
  closingQuote,
  COMMA,
  decodeBody,
  OPEN_OBJECT,
  type Outline,
  outlineOf,
  parseOrRefuse,
} from "./scan";
import { Spellings } from "./spellings";
import { isObject, type JsonObject } from "./values";

const PLAIN_NAME = /^\w*$/;

/** A JSON object that can be edited while every other field keeps its exact text, long numbers included. */
export class ObjectText {
  private constructor(
    /** Each name and value, with the colon between them, as bytes. */
    private readonly members: Map<string, string>,
    /** Whether the text that was read had a number with more digits than a double keeps. Edits do not count. */
    readonly mayHaveLongNumbers: boolean,
  ) {}

  /** Takes the outline of valid JSON. Of a repeated name the last counts, as it does for `JSON.parse`. */
  private static from({ parts, hasLongNumbers }: Outline): ObjectText {
    const members = new Map<string, string>();
    for (const part of parts) {
      const spelt = part.slice(1, closingQuote(part, 0));
      members.set(PLAIN_NAME.test(spelt) ? spelt : (JSON.parse(`"${asText(spelt)}"`) as string), part);
    }
    return new ObjectText(members, hasLongNumbers);
  }

  /** Any value but an object reads as an empty one. */
  static of(text: string | undefined): ObjectText {
    return ObjectText.from(outlineOf(text?.startsWith("{") ? asBytes(text) : ""));
  }

  /** A body as its value and as its text. Null if it is JSON, but no object. Throws `BadJson`. */
  static read(body: Buffer): Spelt | null {
    const outline = outlineOf(body.toString("latin1"));
    const value = parseOrRefuse(decodeBody(body));
    return isObject(value) ? { value, text: ObjectText.from(outline) } : null;
  }

  copy(): ObjectText {
    return new ObjectText(new Map(this.members), this.mayHaveLongNumbers);
  }

  raw(name: string): string | undefined {
    const bytes = this.bytesOf(name);
    return bytes && asText(bytes);
  }

  /** The size of a field's value in bytes. */
  sizeOf(name: string): number {
    return this.bytesOf(name)?.length ?? 0;
  }

  /** Present and not null. */
  has(name: string): boolean {
    return (this.bytesOf(name) ?? "null") !== "null";
  }

  /** The text of each item of an array field. */
  items(name: string): string[] {
    return this.itemBytes(name).map(asText);
  }

  /** Lets another object copy this one's long strings as they were sent. `value` is what this text parses to. */
  spellingsOf(value: JsonObject): Spellings {
    return new Spellings(() =>
      [...this.members.keys()].map((name) => [value[name], this.bytesOf(name) ?? ""]),
    );
  }

  set(name: string, value: unknown, spellings?: Spellings): this {
    return this.setBytes(name, spellings?.write(value) ?? written(value));
  }

  setRaw(name: string, text: string): this {
    return this.setBytes(name, asBytes(text));
  }

  /** Puts the values `first` at the start of an array field, and keeps those of its items that `keeps` allows. */
  editItems(name: string, first: unknown[], keeps: (index: number) => boolean = () => true): void {
    const kept = this.itemBytes(name).filter((_item, index) => keeps(index));
    this.setBytes(name, `[${[...first.map(written), ...kept].join(",")}]`);
  }

  /** Takes a name or a dotted path. An object that this leaves empty goes too. */
  delete(path: string): void {
    const dot = path.indexOf(".");
    if (dot === -1) return void this.members.delete(path);
    const name = path.slice(0, dot);
    const inner = ObjectText.of(this.raw(name));
    if (inner.members.size === 0) return;
    inner.delete(path.slice(dot + 1));
    if (inner.members.size === 0) this.members.delete(name);
    else this.setRaw(name, inner.toString());
  }

  toBytes(): Buffer {
    const members = [...this.members.values()];
    const bytes = Buffer.allocUnsafe(Math.max(2, 1 + sumOf(members, ({ length }) => length + 1)));
    // Each is copied to its place, since joining them first would copy a large body twice.
    let at = 0;
    for (const member of members) {
      bytes[at++] = COMMA;
      at += bytes.write(member, at, "latin1");
    }
    bytes[0] = OPEN_OBJECT;
    bytes[bytes.length - 1] = CLOSE_OBJECT;
    return bytes;
  }

  toString(): string {
    return this.toBytes().toString();
  }

  private setBytes(name: string, bytes: string): this {
    this.members.set(name, `${written(name)}:${bytes}`);
    return this;
  }

  private bytesOf(name: string): string | undefined {
    const member = this.members.get(name);
    return member?.slice(member.indexOf(":", closingQuote(member, 0)) + 1).trimStart();
  }

  private itemBytes(name: string): string[] {
    const bytes = this.bytesOf(name);
    return bytes?.startsWith("[") ? outlineOf(bytes).parts : [];
  }
}

/** An object beside its exact text, which is what is sent. */
export interface Spelt {
  value: JsonObject;
  text: ObjectText;
}
