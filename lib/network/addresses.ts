import ipaddr from "ipaddr.js";
import { z } from "zod";

/** Link-local addresses are where cloud hosts keep their credentials. Other local addresses are allowed. */
export function isLinkLocal(host: string): boolean {
  const address = host.replace(/^\[|\]$/g, "");
  return ipaddr.isValid(address) && ipaddr.process(address).range() === "linkLocal";
}

/** An address that Splitlane itself will call. */
export const OutboundUrl = z
  .string()
  .trim()
  .max(2000)
  .refine((text) => /^https?:\/\//i.test(text) && URL.canParse(text), {
    error: "must be an address that starts with http:// or https://",
    abort: true,
  })
  .refine((text) => !isLinkLocal(new URL(text).hostname), "must not be a link-local address")
  .refine(
    (text) => !new URL(text).username && !new URL(text).password,
    "must not hold a user name or password",
  );
