import { hash as sha } from "node:crypto";

const DRAW_BYTES = 6;
const DRAW_RANGE = 2 ** 48;

interface Split<Variant> {
  id: string;
  trafficShare: number;
  variants: readonly Variant[];
}

export interface Draw<Variant> {
  entry: number;
  position: number;
  enters: boolean;
  variant: Variant;
  /** The first 16 bytes of the hash, in hex. Totals are kept under it. */
  digest: string;
}

/** In hex, which is much cheaper to make than a buffer. */
const hashOf = (testId: string, identity: string) => sha("sha256", `${testId}:${identity}`);
const drawAt = (hash: string, byte: number) =>
  parseInt(hash.slice(2 * byte, 2 * (byte + DRAW_BYTES)), 16) / DRAW_RANGE;

export const unitDigest = (testId: string, identity: string): string => hashOf(testId, identity).slice(0, 32);

/**
 * Two independent draws from one hash, so that changing the traffic share moves nobody between variants.
 * Stored results depend on this exact calculation: it must never change.
 */
export function assign<Variant extends { weight: number }>(
  test: Split<Variant>,
  identity: string,
): Draw<Variant> {
  const hash = hashOf(test.id, identity);
  const entry = drawAt(hash, 0);
  const position = drawAt(hash, 16);
  const total = test.variants.reduce((sum, { weight }) => sum + weight, 0);
  let cumulative = 0;
  for (const variant of test.variants) {
    cumulative += variant.weight;
    if (position < cumulative / total) {
      return {
        entry,
        position,
        enters: entry < test.trafficShare,
        variant,
        digest: hash.slice(0, 32),
      };
    }
  }
  throw new Error("A test has no variant with any weight");
}
