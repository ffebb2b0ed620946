import fc from "fast-check";
import { expect, test } from "vitest";
import { costNanos, plainUsage } from "@/lib/catalog/cost";
import { plainDollars, toDollars, toNanos } from "./money";

test("dollars survive the trip through nano-dollars and plain text", () => {
  fc.assert(
    fc.property(fc.bigInt({ min: 0n, max: 10n ** 15n }), (nanos) => {
      expect(toNanos(toDollars(nanos))).toBe(nanos);
      expect(plainDollars(nanos)).toMatch(/^\d+(\.\d*[1-9])?$/);
      expect(Number(plainDollars(nanos))).toBe(toDollars(nanos));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a cost equals the same sum in whole numbers", () => {
  const [tokens, cents] = [fc.nat(2_000_000), fc.nat(20_000)];
  fc.assert(
    fc.property(tokens, tokens, cents, cents, (input, output, inputCents, outputCents) => {
      const cost = costNanos(plainUsage(input, output), {
        input: inputCents / 100,
        output: outputCents / 100,
      });
      expect(cost).toBe(10 * (input * inputCents + output * outputCents));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
