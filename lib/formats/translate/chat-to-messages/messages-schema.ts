import { stringOf, type JsonObject } from "@/lib/json/values";
import { closedSchema, isRecursive } from "../closed-schema";
import { stringifyExact } from "../exact-json";
import { refuse } from "../fields";

const UNENFORCED = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "uniqueItems",
  "minProperties",
  "maxProperties",
];

function unenforcedKeywords(node: JsonObject): string[] {
  const takesMinItems = node.minItems === 0 || node.minItems === 1;
  return UNENFORCED.filter((keyword) => keyword in node && !(keyword === "minItems" && takesMinItems));
}

function rules(node: JsonObject, path: string, strict: boolean): void {
  delete node.$schema;
  // Zod writes these bounds on every integer, without the author having asked for any.
  if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
  if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
  if (node.oneOf != null) refuse(`${path}.oneOf`, "use anyOf");

  for (const keyword of unenforcedKeywords(node)) {
    if (strict) refuse(`${path}.${keyword}`, "the provider cannot enforce it");
    const wish = `(${keyword}: ${stringifyExact(node[keyword])})`;
    node.description = `${stringOf(node.description) ?? ""} ${wish}`.trimStart();
    Reflect.deleteProperty(node, keyword);
  }
}

/**
 * A schema that Messages can enforce. A limit that it cannot is refused if the caller was promised it
 * (`strict`), and otherwise stays what it was: advice to the model.
 */
export function messagesSchema(schema: unknown, path: string, strict: boolean): JsonObject {
  const fitted = closedSchema(schema, path, (node, nodePath) => rules(node, nodePath, strict));
  if (isRecursive(fitted)) refuse(path, "the provider cannot enforce a recursive schema");
  return fitted;
}
