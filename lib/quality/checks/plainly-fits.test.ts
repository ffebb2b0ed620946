import fc from "fast-check";
import { expect, test } from "vitest";
import { plainlyFits } from "./plainly-fits";
import { validateAll } from "./validate";

const name = fc.constantFrom("a", "b", "__proto__", "constructor", "pattern");
const scalar = fc.constantFrom(null, true, 0, 1.5, 1e21, "a", "");
const type = fc.constantFrom("string", "number", "integer", "boolean", "null", "array", "object");
const short = { maxLength: 2, maxKeys: 2 };
const sometimes = (arbitrary, freq = 3) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: freq }, arbitrary);

const { schema, value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc.array(tie("value"), short),
    fc.dictionary(name, tie("value"), short),
  ),
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.record({ type }),
    fc.record({
      type: sometimes(fc.oneof(type, fc.array(type, short), fc.constant("text")), 1),
      enum: sometimes(fc.array(tie("value"), short), 8),
      anyOf: sometimes(fc.array(tie("schema"), short)),
      items: sometimes(tie("schema"), 1),
      properties: sometimes(fc.dictionary(name, tie("schema"), short), 1),
      required: sometimes(fc.oneof(fc.array(name, short), scalar)),
      additionalProperties: sometimes(fc.oneof(fc.boolean(), tie("schema")), 1),
      $schema: sometimes(
        fc.constantFrom(
          "http://json-schema.org/draft-07/schema#",
          "https://json-schema.org/draft/2020-12/schema",
          "other",
        ),
        12,
      ),
      default: sometimes(tie("value"), 8),
      minLength: sometimes(fc.constant(1), 12),
    }),
  ),
}));

test("whatever plainly fits, the full check finds nothing wrong with", () => {
  const fitting = fc
    .sample(fc.tuple(schema, value), { seed: 1, numRuns: 10_000 })
    .map((pair) => pair.map((each) => JSON.stringify(each)))
    .filter(([written, text]) => plainlyFits(JSON.parse(written), JSON.parse(text)));
  const results = validateAll(fitting);
  expect(fitting.filter((_, index) => results[index]?.problem !== null)).toEqual([]);
  expect(fitting.length).toBeGreaterThan(1000);
});

test("a usual schema needs no full check, and a deep schema or a long answer is left to it", () => {
  const tags = { type: "array", items: { enum: ["a", "b"] }, description: "Tags" };
  const usual = {
    type: "object",
    properties: { tags, note: { anyOf: [{ type: "string" }, { type: "null" }], default: null } },
    required: ["tags"],
    additionalProperties: false,
  };
  expect(plainlyFits(usual, { tags: ["a"], note: null })).toBe(true);
  expect(plainlyFits(usual, { tags: Array(1000).fill("a") })).toBe(false);
  expect(plainlyFits(JSON.parse(`${'{"items":'.repeat(50_000)}{}${"}".repeat(50_000)}`), [])).toBe(false);
});
