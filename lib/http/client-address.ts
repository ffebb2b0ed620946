/** The server sets this header on every request to the dashboard, in place of any that the caller sent. */
export const CLIENT_ADDRESS_HEADER = "x-splitlane-client-address";

/** Each trusted proxy appends the address that it saw. Anything further left is the caller's own claim. */
export function clientAddress(peer: string, forwardedFor: string | undefined, proxyHops: number): string {
  const chain = [...(forwardedFor?.split(",") ?? []), peer];
  return (chain.at(-1 - proxyHops) ?? peer).trim();
}
