import { PassThrough } from "node:stream";
import type { ProviderRoute } from "../callers/provider-route";

const LARGE_BODY_LENGTH = 1024 * 1024;
/** Lists, to which both the caller and the provider's settings can add. */
const LIST_HEADERS = ["anthropic-beta", "openai-beta"];

export interface ProviderRequest {
  method: "GET" | "POST";
  /** After the provider's base address, with any query. */
  path: string;
  headers: Record<string, string>;
  body: Buffer | null;
}

export interface ReplyHead {
  statusCode: number;
  headers: Record<string, string | string[] | undefined>;
}

/** The request with the provider's address and credential. */
export function addressed(
  { format, apiKey, headers: extra, origin, basePath }: ProviderRoute,
  { method, path, headers: passed, body }: ProviderRequest,
) {
  const headers: Record<string, string> = {
    "content-type": "application/json",
    "user-agent": "splitlane",
    ...format.headers,
    ...passed,
    ...extra,
  };
  for (const name of LIST_HEADERS) if (extra[name] && passed[name]) headers[name] += `,${passed[name]}`;
  if (apiKey) headers[format.keyHeader] = format.keyHeader === "authorization" ? `Bearer ${apiKey}` : apiKey;
  if (body === null || body.length < LARGE_BODY_LENGTH)
    return { origin, path: basePath + path, method, headers, body };
  headers["content-length"] = String(body.length);
  // The HTTP client would keep a buffer until the reply has ended. A stream lets go of it once it is written.
  const stream = new PassThrough().end(body);
  return { origin, path: basePath + path, method, headers, body: stream };
}
