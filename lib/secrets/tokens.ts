import { hash, randomBytes, timingSafeEqual } from "node:crypto";

export const randomToken = (): string => randomBytes(24).toString("hex");

/** Tokens are random and long, so a plain hash is enough to keep them out of the database. */
export const hashToken = (token: string): string => hash("sha256", token);

export const sameToken = (a: string, b: string): boolean =>
  timingSafeEqual(Buffer.from(hashToken(a)), Buffer.from(hashToken(b)));
