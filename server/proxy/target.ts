import { FORMATS } from "@/lib/formats";

export interface Target {
  /** After `/v1`, in lower case and with no closing slash. */
  path: string;
  /** With its `?`, or empty. */
  query: string;
}

/**
 * Where a request goes in the gateway, or null if it is not for the gateway. One SDK wants a base
 * URL that ends in /v1 and the other one that does not, so a doubled or missing /v1 is taken too.
 */
export function gatewayTarget(method: string | undefined, url: string): Target | null {
  const mark = url.indexOf("?");
  const query = mark === -1 ? "" : url.slice(mark);
  const whole = (mark === -1 ? url : url.slice(0, mark)).toLowerCase().replace(/\/{2,}/g, "/");
  const inner = whole.replace(/^(\/v1)+(?=\/|$)/, "");
  const path = inner.endsWith("/") ? inner.slice(0, -1) : inner;
  return inner !== whole || (method === "POST" && FORMATS.has(path)) ? { path, query } : null;
}
