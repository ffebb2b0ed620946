import { isObject, objectOf, stringOf, type JsonObject } from "@/lib/json/values";
import { fieldPath, readList, readObject, refuse } from "./fields";

/** Fits one schema node, a copy that it may change, to a provider. */
type ModelRules = (node: JsonObject, path: string) => void;

const SCHEMA_MAPS = ["properties", "$defs", "definitions"];
const SCHEMA_LISTS = ["anyOf", "allOf", "oneOf"];

function describesObject({ type, properties }: JsonObject): boolean {
  return type === "object" || (Array.isArray(type) && type.includes("object")) || isObject(properties);
}

/** Both providers enforce a schema only if each of its objects forbids the properties that it does not list. */
function close(node: JsonObject, path: string): void {
  if (node.additionalProperties === false) return;
  if (node.additionalProperties != null || !isObject(node.properties)) {
    refuse(`${path}.additionalProperties`, "an enforced schema lists every property");
  }
  node.additionalProperties = false;
}

/** A copy of a JSON schema, with its objects closed and `adjust` applied to every node. */
export function closedSchema(schema: unknown, path: string, adjust: ModelRules): JsonObject {
  const node = { ...readObject(schema, path) };
  const visit = (child: unknown, childPath: string) => closedSchema(child, childPath, adjust);
  if (describesObject(node)) close(node, path);
  adjust(node, path);

  for (const keyword of SCHEMA_MAPS) {
    if (node[keyword] == null) continue;
    const mapPath = `${path}.${keyword}`;
    const children = Object.entries(readObject(node[keyword], mapPath));
    node[keyword] = Object.fromEntries(
      children.map(([name, child]) => [name, visit(child, fieldPath(mapPath, name))]),
    );
  }
  for (const keyword of SCHEMA_LISTS) {
    if (node[keyword] != null) node[keyword] = readList(node[keyword], `${path}.${keyword}`, visit);
  }
  if (node.items != null) node.items = visit(node.items, `${path}.items`);
  return node;
}

function resolve(root: JsonObject, reference: string): unknown {
  let target: unknown = root;
  for (const step of reference.split("/").slice(1)) {
    const name = step.replaceAll("~1", "/").replaceAll("~0", "~");
    target = Array.isArray(target) ? target[Number(name)] : objectOf(target)[name];
  }
  return target;
}

/** Whether following `$ref` can lead from some part of the schema back into itself. */
export function isRecursive(root: JsonObject): boolean {
  const states = new Map<object, "open" | "done">();
  function loops(value: unknown): boolean {
    if (typeof value !== "object" || value === null) return false;
    if (states.has(value)) return states.get(value) === "open";
    states.set(value, "open");
    const reference = stringOf(objectOf(value).$ref);
    if (reference?.startsWith("#") && loops(resolve(root, reference))) return true;
    if (Object.values(value).some(loops)) return true;
    states.set(value, "done");
    return false;
  }
  return loops(root);
}
