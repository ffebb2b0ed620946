/** Where to go after signing in. Anyone can write `next`, so it never leads to another site. */
export function sameSitePath(next: string | null, origin: string): string {
  try {
    const url = new URL(next ?? "/", origin);
    if (url.origin !== origin || url.pathname.startsWith("//") || !url.pathname.startsWith("/")) return "/";
    return url.pathname + url.search + url.hash;
  } catch {
    return "/";
  }
}
