import type { JsonObject } from "@/lib/json/values";
import { malformed } from "./fields";

/** The tool fields of a call that has no tools: none, as providers refuse a choice among nothing. */
export function withoutTools(choiceType: string): JsonObject {
  const forcesCall = choiceType === "any" || choiceType === "tool";
  return forcesCall ? malformed("tools", "given when `tool_choice` asks for a call") : {};
}
