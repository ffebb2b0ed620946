import fc from "fast-check";
import { expect, test } from "vitest";
import { ObjectText } from "./object-text";
import { parseBody } from "./scan";

const objects = fc.dictionary(fc.string({ unit: "binary" }), fc.jsonValue(), { noNullPrototype: true });

test("any object, however it is laid out, reads back the same after an edit", () => {
  fc.assert(
    fc.property(objects, fc.constantFrom("", "  ", "\t"), (value, indent) => {
      const text = JSON.stringify(value, null, indent);
      const edited = ObjectText.fromParts(parseBody(text).parts).set("model", "other");
      expect(JSON.parse(edited.toString())).toEqual({ ...JSON.parse(text), model: "other" });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a name that is repeated or escaped counts once, as it does for the provider", () => {
  expect(ObjectText.of('{"model":"a","mod\\u0065l":"b"}').set("model", "c").toString()).toBe('{"model":"c"}');
});

test("200 levels pass and 201 do not", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect(parseBody(nested(200)).value).toHaveLength(1);
  expect(() => parseBody(nested(201))).toThrow("deeper than 200");
  expect(parseBody(JSON.stringify(nested(500))).value).toHaveLength(1000);
});
