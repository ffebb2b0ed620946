const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

const parseUrl = (text: string | null) => (text && URL.canParse(text) ? new URL(text) : null);

/** Whether a write comes from our own pages. While the address is loopback, its names are one host. */
export function isOwnOrigin(headers: Headers, appUrl: string): boolean {
  const source = parseUrl(headers.get("origin") ?? headers.get("referer"));
  if (!source) return false;
  const own = new URL(appUrl);
  if (LOOPBACK_NAMES.includes(own.hostname) && LOOPBACK_NAMES.includes(source.hostname))
    own.hostname = source.hostname;
  return source.origin === own.origin;
}
