import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { Agent, buildConnector } from "undici";
import { codeOf } from "@/lib/system/error-code";
import { isLinkLocal } from "./addresses";

/** A name can point at a link-local address too, and can start to do so after it was saved. */
export const refusingLinkLocal =
  (resolve: LookupFunction): LookupFunction =>
  (hostname, options, callback) =>
    resolve(hostname, options, (error, found, family) => {
      const addresses = typeof found === "string" ? [found] : (found ?? []).map(({ address }) => address);
      if (!addresses.some(isLinkLocal)) return callback(error, found, family);
      callback(Object.assign(new Error("The host has a link-local address"), { code: "LINK_LOCAL" }), []);
    });

const CLOSED_CODES = ["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"];

/** The errors of connections that had carried a reply before. */
const onUsedConnection = new WeakSet<object>();

/** Whether the other side closed a connection that was being used again. Servers do that to one that has been idle. */
export const closedUsedConnection = (error: unknown): boolean =>
  error instanceof Error && onUsedConnection.has(error) && CLOSED_CODES.includes(codeOf(error) ?? "");

/** For providers and webhooks. It follows no redirect, and leaves every timeout to its caller. */
export function createOutboundAgent({ reuseConnections = true } = {}): Agent {
  const connect = buildConnector({ timeout: 10_000, lookup: refusingLinkLocal(lookup) });
  return new Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    pipelining: reuseConnections ? 1 : 0,
    connect: (options, callback) =>
      connect(options, (...result) => {
        const [, socket] = result;
        socket?.on("error", (error) => socket.bytesRead > 0 && onUsedConnection.add(error));
        callback(...result);
      }),
  });
}
