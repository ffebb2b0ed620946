import { objectOf, type JsonObject } from "@/lib/json/values";
import { closedSchema } from "../closed-schema";
import { fieldPath, refuse } from "../fields";

function check(node: JsonObject, path: string): void {
  if (node.allOf != null) refuse(`${path}.allOf`, "the provider cannot enforce it");
  const required = new Set(Array.isArray(node.required) ? node.required : []);
  const omissible = Object.keys(objectOf(node.properties)).find((name) => !required.has(name));
  if (omissible !== undefined) {
    refuse(fieldPath(`${path}.properties`, omissible), "an enforced schema has no optional properties");
  }
}

/** A schema that Chat Completions can enforce with `strict: true`, as Messages would have. */
export function chatSchema(schema: unknown, path: string): JsonObject {
  const closed = closedSchema(schema, path, check);
  if (closed.type !== "object") refuse(`${path}.type`, "an enforced schema describes an object");
  return closed;
}
