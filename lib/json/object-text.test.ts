import fc from "fast-check";
import { expect, test } from "vitest";
import { ObjectText } from "./object-text";
import { parseBody } from "./scan";

const objects = fc.dictionary(fc.string({ unit: "binary" }), fc.jsonValue(), { noNullPrototype: true });

test("any object, however it is laid out, reads back the same after an edit", () => {
  fc.assert(
    fc.property(
      objects,
      fc.constantFrom("", "  ", "\t"),
      fc.constantFrom("", "\ufeff"),
      (value, indent, mark) => {
        const text = JSON.stringify(value, null, indent);
        const read = ObjectText.read(Buffer.from(mark + text));
        expect(read.value).toEqual(JSON.parse(text));
        const edited = read.text.set("model", "другая");
        expect(JSON.parse(edited.toString())).toEqual({ ...JSON.parse(text), model: "другая" });
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test("a name that is repeated or escaped counts once, as it does for the provider", () => {
  expect(ObjectText.of('{"model":"a","mod\\u0065l":"b"}').set("model", "c").toString()).toBe('{"model":"c"}');
});

test("200 levels pass and 201 do not", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect(parseBody(nested(200))).toHaveLength(1);
  expect(() => parseBody(nested(201))).toThrow("deeper than 200");
  expect(parseBody(JSON.stringify(nested(500)))).toHaveLength(1000);
});

test("fields that are not edited keep their bytes", () => {
  const kept = String.raw`"à":"voilà\u00e0","seed": 12345678901234567890,"t":1.50`;
  const { text } = ObjectText.read(Buffer.from(`{${kept},"list":["à" , "日本"]}`));
  text.editItems("list", ["é"], (index) => index === 0);
  expect(text.toString()).toBe(`{${kept},"list":["é","à"]}`);
  expect([text.raw("à"), text.sizeOf("list")]).toEqual([String.raw`"voilà\u00e0"`, 11]);
});

test.each([
  ['{"n":999999999999999,"id":"12345678901234567890"}', false],
  ['{"tools":[{"maximum":9007199254740993}]}', true],
])("%s may have long numbers: %s", (json, expected) => {
  expect(ObjectText.of(json).mayHaveLongNumbers).toBe(expected);
});

test.each([
  ["a byte of Latin-1", [0xe9]],
  ["a character that is cut short", [0xe6, 0x97]],
  ["half of a surrogate pair", [0xed, 0xa0, 0x80]],
  ["a character spelt too long", [0xc0, 0xa2]],
])("a body with %s is refused", (_name, bytes) => {
  const body = Buffer.concat([Buffer.from('{"a":"'), Buffer.from(bytes), Buffer.from('"}')]);
  expect(() => ObjectText.read(body)).toThrow("not UTF-8");
});

test("an empty body is refused as JSON", () => {
  expect(() => ObjectText.read(Buffer.alloc(0))).toThrow("not valid JSON");
});
