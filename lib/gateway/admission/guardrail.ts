import { GatewayError } from "@/lib/http/gateway-error";
import { objectOf } from "@/lib/json/values";
import type { CallRequest } from "../planning/call-request";
import { inputOf } from "../planning/input";

/** Upper case, since it joins what lower case keeps apart, such as ß and ss. Line breaks count as spaces. */
export const comparable = (text: string): string => text.normalize("NFKC").toUpperCase().replace(/\s+/g, " ");

/** Reads what the caller wrote, its prompt variables included. The message does not repeat the phrase. */
export function applyGuardrail(blockedPhrases: string[], request: CallRequest): void {
  if (blockedPhrases.length === 0) return;
  const variables = Object.values(objectOf(request.body.nrouter_prompt_variables)).filter(
    (value) => typeof value === "string",
  );
  const text = comparable([...inputOf(request).texts, ...variables].join(" "));
  if (blockedPhrases.some((phrase) => text.includes(phrase))) {
    throw new GatewayError("guardrail_blocked", "The input holds a phrase that this organization blocks");
  }
}
