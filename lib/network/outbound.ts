import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { Agent } from "undici";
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

/** For providers and webhooks. It follows no redirect, and leaves every timeout to its caller. */
export const createOutboundAgent = (): Agent =>
  new Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    connect: { timeout: 10_000, lookup: refusingLinkLocal(lookup) },
  });
