import { OutboundUrl } from "@/lib/network/addresses";

const PASTED_ENDPOINT = /\/(chat\/completions|completions|responses|messages|embeddings|models)$/i;
// Such as /v1, /v4 or /v1beta/openai.
const VERSIONED = /\/v\d[a-z\d]*(\/openai)?$/i;

/** The part that comes before `/chat/completions` or `/messages`, however the address was copied. */
function normalize(text: string): string {
  const url = new URL(text);
  const path = url.pathname
    .replace(/\/+/g, "/")
    .replace(/\/$/, "")
    .replace(PASTED_ENDPOINT, "")
    .replace(/\/v1$/i, "/v1");
  return url.origin + (VERSIONED.test(path) ? path : `${path}/v1`);
}

export const BaseUrl = OutboundUrl.refine(
  (text) => !/[?#]/.test(text),
  "must have no query or fragment",
).transform(normalize);
