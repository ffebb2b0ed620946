import fc from "fast-check";
import { expect, test } from "vitest";
import { ObjectText } from "./object-text";

const escaped = (text) =>
  JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Of one length, so that one could be taken for another. */
const longTexts = fc.constantFrom("a", "b", "é", "日", '"', "\\", "\n").map((letter) => letter.repeat(250));
const strings = (texts) => texts.chain((text) => fc.constantFrom(JSON.stringify(text), escaped(text)));
const names = strings(fc.oneof(fc.constantFrom("a", "b", "c", "2", "10", "__proto__"), longTexts));

/** Written by hand, since names may be repeated and come in any order. */
const { object: jsonObjects } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    strings(longTexts),
    fc.constantFrom("1", "null", '""'),
    tie("array"),
    tie("object"),
  ),
  array: fc.array(tie("value"), { maxLength: 3 }).map((items) => `[${items.join(", ")}]`),
  object: fc
    .array(fc.tuple(names, tie("value")), { maxLength: 4 })
    .map((members) => `{${members.map((member) => member.join(" : ")).join(",")}}`),
}));

function rewritten(json, change) {
  const { value, text } = ObjectText.read(Buffer.from(json));
  return ObjectText.of(undefined).set("new", change(value), text.spellingsOf(value)).raw("new");
}

test("parts of a body that are written into another have the values that were sent", () => {
  const change = (value) => [Object.values(value).reverse(), "z".repeat(250), value];
  fc.assert(
    fc.property(jsonObjects, (json) => {
      expect(JSON.stringify(JSON.parse(rewritten(json, change)))).toBe(
        JSON.stringify(change(JSON.parse(json))),
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a long string is copied as it was spelt", () => {
  const spelt = escaped("é".repeat(250));
  expect(rewritten(`{"messages":[{"content":${spelt}}]}`, ({ messages }) => [messages[0].content])).toBe(
    `[${spelt}]`,
  );
});
