import { closingQuote, topLevelParts } from "./scan";

/** A JSON object that can be edited while every other field keeps its exact text, long numbers included. */
export class ObjectText {
  private constructor(private readonly fields: Map<string, string>) {}

  /** Takes the members of valid JSON. Of a repeated name the last counts, as it does for `JSON.parse`. */
  static fromParts(parts: string[]): ObjectText {
    const fields = new Map<string, string>();
    for (const part of parts) {
      const end = closingQuote(part, 0);
      const spelt = part.slice(1, end);
      const name = spelt.includes("\\") ? (JSON.parse(`"${spelt}"`) as string) : spelt;
      fields.set(name, part.slice(part.indexOf(":", end) + 1).trimStart());
    }
    return new ObjectText(fields);
  }

  /** Any value but an object reads as an empty one. */
  static of(text: string | undefined): ObjectText {
    return ObjectText.fromParts(text?.startsWith("{") ? topLevelParts(text) : []);
  }

  copy(): ObjectText {
    return new ObjectText(new Map(this.fields));
  }

  raw(name: string): string | undefined {
    return this.fields.get(name);
  }

  /** Present and not null. */
  has(name: string): boolean {
    return (this.fields.get(name) ?? "null") !== "null";
  }

  /** The text of each item of an array field. */
  items(name: string): string[] {
    const text = this.fields.get(name);
    return text?.startsWith("[") ? topLevelParts(text) : [];
  }

  set(name: string, value: unknown): this {
    return this.setRaw(name, JSON.stringify(value));
  }

  setRaw(name: string, text: string): this {
    this.fields.set(name, text);
    return this;
  }

  setItems(name: string, items: string[]): this {
    return this.setRaw(name, `[${items.join(",")}]`);
  }

  /** Takes a name or a dotted path. An object that this leaves empty goes too. */
  delete(path: string): void {
    const dot = path.indexOf(".");
    if (dot === -1) return void this.fields.delete(path);
    const name = path.slice(0, dot);
    const inner = ObjectText.of(this.fields.get(name));
    if (inner.fields.size === 0) return;
    inner.delete(path.slice(dot + 1));
    if (inner.fields.size === 0) this.fields.delete(name);
    else this.setRaw(name, inner.toString());
  }

  toString(): string {
    let text = "";
    for (const [name, value] of this.fields) text += `${text ? "," : ""}${JSON.stringify(name)}:${value}`;
    return `{${text}}`;
  }
}
