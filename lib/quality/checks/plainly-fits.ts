// Most schemas only name types and fields, and most answers fit them. Seeing that takes less time than handing the
// check to another thread. This never finds fault: in any doubt, the full check decides.
import { isObject, type JsonObject } from "@/lib/json/values";

/** For one schema and value together, since this runs on the thread that serves calls. */
const MOST_STEPS = 1000;

const TYPES = new Map<unknown, (value: unknown) => boolean>([
  ["string", (value) => typeof value === "string"],
  ["number", Number.isFinite],
  ["integer", Number.isInteger],
  ["boolean", (value) => typeof value === "boolean"],
  ["null", (value) => value === null],
  ["array", Array.isArray],
  ["object", isObject],
]);

const DRAFTS: unknown[] = [
  "http://json-schema.org/draft-07/schema#",
  "https://json-schema.org/draft/2020-12/schema",
];

interface PlainSchema {
  type?: string | string[];
  enum?: unknown[];
  anyOf?: PlainSchema[];
  items?: PlainSchema;
  properties?: Record<string, PlainSchema>;
  required?: string[];
  additionalProperties?: boolean;
}

class Check {
  private stepsLeft = MOST_STEPS;

  /** Whether all of a schema is well formed, and has no keyword that `fits` does not know. */
  isPlain(schema: unknown, isRoot = false): schema is PlainSchema {
    return (
      isObject(schema) &&
      this.all(Object.keys(schema), (name) =>
        name === "$schema" ? isRoot && DRAFTS.includes(schema[name]) : this.isKnown(name, schema[name]),
      )
    );
  }

  fits(schema: PlainSchema, value: unknown): boolean {
    const { type, anyOf, items, properties = {}, required = [] } = schema;
    const isOfType = (name: string) => TYPES.get(name)?.(value);
    if (!this.spend(1 + (schema.enum?.length ?? 0))) return false;
    if (type && !(typeof type === "string" ? isOfType(type) : type.some(isOfType))) return false;
    if (schema.enum && !schema.enum.includes(value)) return false;
    if (anyOf && !anyOf.some((option) => this.fits(option, value))) return false;
    if (Array.isArray(value)) return !items || value.every((item) => this.fits(items, item));
    if (!isObject(value)) return true;
    return (
      this.all(required, (name) => Object.hasOwn(value, name)) &&
      this.all(Object.keys(value), (name) =>
        Object.hasOwn(properties, name)
          ? this.fits(properties[name] as PlainSchema, value[name])
          : schema.additionalProperties !== false,
      )
    );
  }

  private isKnown(keyword: string, given: unknown): boolean {
    switch (keyword) {
      case "type":
        return TYPES.has(given) || this.all(given, (name) => TYPES.has(name));
      case "enum":
        return this.all(given, (option) => option === null || typeof option !== "object");
      case "anyOf":
        return this.all(given, (option) => this.isPlain(option));
      case "items":
        return this.isPlain(given);
      case "properties":
        return isObject(given) && this.all(Object.values(given), (field) => this.isPlain(field));
      case "required":
        return this.all(given, (name) => typeof name === "string");
      case "additionalProperties":
        return typeof given === "boolean";
      default:
        return (
          ["title", "description", "default"].includes(keyword) && !isObject(given) && !Array.isArray(given)
        );
    }
  }

  private all<Item>(list: Item[], holds: (item: Item) => boolean): boolean;
  private all(list: unknown, holds: (item: unknown) => boolean): boolean;
  private all(list: unknown, holds: (item: unknown) => boolean): boolean {
    return Array.isArray(list) && this.spend(list.length) && list.every(holds);
  }

  private spend(steps: number): boolean {
    return (this.stepsLeft -= steps) >= 0;
  }
}

/** True only if the value fits the schema. False says nothing. */
export function plainlyFits(schema: JsonObject, value: unknown): boolean {
  const check = new Check();
  return check.isPlain(schema, true) && check.fits(schema, value);
}
