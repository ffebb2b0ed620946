import type { GatewayError } from "@/lib/http/gateway-error";
import { type JsonObject, objectOf, stringOf } from "@/lib/json/values";
import { responses } from "./responses";
import type { StreamEvent } from "./translation";
import type { Dialect, WireFormat } from "./wire-format";

const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  504: "timeout_error",
  529: "overloaded_error",
};

/** An error in the shape of the caller's own API. */
export function errorBody(dialect: Dialect, { status, message, code }: GatewayError): JsonObject {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
  return dialect === "anthropic"
    ? { type: "error", error: { type, message, code } }
    : { error: { message, type, param: null, code } };
}

/** The event that makes the caller's SDK throw. */
export function errorEvent(format: WireFormat, error: GatewayError): StreamEvent {
  const body = errorBody(format.dialect, error);
  if (format !== responses)
    return { event: format.dialect === "anthropic" ? "error" : undefined, data: JSON.stringify(body) };
  // The API documents the flat fields, and OpenAI's SDKs throw on the nested one.
  const flat = { type: "error", code: error.code, message: error.message, param: null, sequence_number: 0 };
  return { event: "error", data: JSON.stringify({ ...flat, ...body }) };
}

/** The message in a provider's error body or event, in any of the shapes that servers use. */
export function providerMessage(body: JsonObject | null): string | null {
  const error = body?.error ?? objectOf(body?.response).error;
  return (
    stringOf(objectOf(error).message) ?? stringOf(error) ?? stringOf(body?.message) ?? stringOf(body?.detail)
  );
}
