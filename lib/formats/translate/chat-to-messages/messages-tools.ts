import type { JsonObject } from "@/lib/json/values";
import { optional, readBoolean, readChoice, readList, readObject, readString, shape } from "../fields";
import { withoutTools } from "../without-tools";
import { messagesSchema } from "./messages-schema";

const CHOICE_TYPES = { auto: "auto", required: "any", none: "none" };

const readTool = shape({ mapped: ["type", "function"], dropped: ["cache_control"] });
const readFunction = shape({ mapped: ["name", "description", "parameters", "strict"] });
const readAllowedChoice = shape({ mapped: ["type", "allowed_tools"] });
const readAllowedTools = shape({ mapped: ["mode", "tools"] });

/** The `function` of a tool, or of a choice that names one. */
function functionOf(value: unknown, path: string): JsonObject & { name: string } {
  readChoice(readObject(value, path).type, `${path}.type`, ["function"]);
  const definition = readFunction(readTool(value, path).function, `${path}.function`);
  return { ...definition, name: readString(definition.name, `${path}.function.name`) };
}

function tool(value: unknown, toolPath: string) {
  const definition = functionOf(value, toolPath);
  const path = `${toolPath}.function`;
  const strict = optional(definition.strict, `${path}.strict`, readBoolean);
  const parameters = optional(definition.parameters, `${path}.parameters`, readObject);
  const schema = parameters?.type == null ? { properties: {}, ...parameters, type: "object" } : parameters;
  return {
    name: definition.name,
    description: optional(definition.description, `${path}.description`, readString),
    input_schema: strict ? messagesSchema(schema, `${path}.parameters`, true) : schema,
    strict: strict || undefined,
  };
}

interface Choice {
  type: string;
  name?: string;
  /** The only tools that the model may call. */
  allowed?: Set<string>;
}

function readToolChoice(value: unknown, path: string): Choice {
  if (typeof value === "string") {
    return { type: CHOICE_TYPES[readChoice(value, path, ["auto", "required", "none"])] };
  }
  if (readObject(value, path).type !== "allowed_tools") {
    return { type: "tool", name: functionOf(value, path).name };
  }
  const allowedPath = `${path}.allowed_tools`;
  const { mode, tools } = readAllowedTools(readAllowedChoice(value, path).allowed_tools, allowedPath);
  return {
    type: CHOICE_TYPES[readChoice(mode, `${allowedPath}.mode`, ["auto", "required"])],
    allowed: new Set(readList(tools, `${allowedPath}.tools`, functionOf).map(({ name }) => name)),
  };
}

/** The `tools` and `tool_choice` fields for a Chat call. */
export function messagesTools(body: JsonObject): JsonObject {
  const { allowed, ...choice } = readToolChoice(body.tool_choice ?? "auto", "tool_choice");
  const tools = readList(body.tools ?? [], "tools", tool).filter(({ name }) => allowed?.has(name) ?? true);
  const parallel = optional(body.parallel_tool_calls, "parallel_tool_calls", readBoolean) ?? true;
  if (tools.length === 0) return withoutTools(choice.type);
  if (!parallel && choice.type !== "none") {
    return { tools, tool_choice: { ...choice, disable_parallel_tool_use: true } };
  }
  return { tools, tool_choice: body.tool_choice == null ? undefined : choice };
}
