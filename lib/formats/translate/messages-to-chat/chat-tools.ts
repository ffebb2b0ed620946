import type { JsonObject } from "@/lib/json/values";
import {
  optional,
  readBoolean,
  readChoice,
  readList,
  readObject,
  readString,
  refuse,
  shape,
} from "../fields";
import { withoutTools } from "../without-tools";
import { chatSchema } from "./chat-schema";

const MAX_TOOLS = 128;
const MAX_NAME_LENGTH = 64;
const CHOICES = { auto: "auto", any: "required", none: "none" };

const readTool = shape({
  mapped: ["type", "name", "description", "input_schema", "strict"],
  dropped: ["cache_control", "eager_input_streaming"],
  neutral: { defer_loading: [false], allowed_callers: [["direct"]], input_examples: [[]] },
});
const readToolChoice = shape({ mapped: ["type", "name", "disable_parallel_tool_use"] });

function tool(value: unknown, path: string): JsonObject {
  readChoice(readObject(value, path).type ?? "custom", `${path}.type`, ["custom"]);
  const definition = readTool(value, path);
  const name = readString(definition.name, `${path}.name`);
  if (name.length > MAX_NAME_LENGTH) refuse(`${path}.name`, `use ${MAX_NAME_LENGTH} characters or fewer`);
  const strict = optional(definition.strict, `${path}.strict`, readBoolean);
  const given = readObject(definition.input_schema, `${path}.input_schema`);
  // OpenAI refuses an object schema that has no `properties`.
  const schema = { ...given, properties: given.properties ?? {} };
  return {
    type: "function",
    function: {
      name,
      description: optional(definition.description, `${path}.description`, readString),
      parameters: strict ? chatSchema(schema, `${path}.input_schema`) : schema,
      strict: strict || undefined,
    },
  };
}

/** The `tools`, `tool_choice` and `parallel_tool_calls` fields for a Messages call. */
export function chatTools(body: JsonObject): JsonObject {
  const tools = readList(body.tools ?? [], "tools", tool);
  if (tools.length > MAX_TOOLS) refuse("tools", `use ${MAX_TOOLS} tools or fewer`);
  if (body.tool_choice == null) return tools.length > 0 ? { tools } : {};

  const choice = readToolChoice(body.tool_choice, "tool_choice");
  const type = readChoice(choice.type, "tool_choice.type", ["auto", "any", "tool", "none"]);
  const serial = optional(
    choice.disable_parallel_tool_use,
    "tool_choice.disable_parallel_tool_use",
    readBoolean,
  );
  if (tools.length === 0) return withoutTools(type);
  return {
    tools,
    tool_choice:
      type === "tool"
        ? { type: "function", function: { name: readString(choice.name, "tool_choice.name") } }
        : CHOICES[type],
    parallel_tool_calls: serial ? false : undefined,
  };
}
