import fc from "fast-check";
import { expect, test } from "vitest";
import { chat } from "@/lib/formats/chat";
import { messages } from "@/lib/formats/messages";
import { responses } from "@/lib/formats/responses";
import { CallRequest } from "../planning/call-request";
import { applyGuardrail } from "./guardrail";
import { PhraseFinder } from "./phrase-finder";

const requestOf = (fields, format = chat) =>
  new CallRequest(
    {},
    format,
    Buffer.from(JSON.stringify({ model: "m", messages: [], max_tokens: 1, ...fields })),
  );
const blocks = (phrases, fields, format) =>
  applyGuardrail(phrases, requestOf(fields, format)).then(
    () => false,
    ({ code }) => code === "guardrail_blocked",
  );
const saying = (content) => ({ messages: [{ role: "user", content }] });
const plain = (text) => text.normalize("NFKC").toUpperCase().replace(/\s+/g, " ");

test("a text of any length is blocked exactly when a plain search finds a phrase in it", () => {
  const unit = fc.constantFrom(
    "a",
    "A",
    "b",
    " ",
    "\n",
    "ß",
    "s",
    "e",
    "\u0301",
    "é",
    "ａ",
    "𐐨",
    "ᄀ",
    "ᅡ",
    "가",
    "ｶ",
    "ﾞ",
  );
  const phrase = fc.string({ unit, minLength: 1, maxLength: 4 }).filter((text) => text === text.trim());
  return fc.assert(
    fc.asyncProperty(
      fc.array(phrase, { minLength: 1, maxLength: 5 }),
      fc.string({ unit, maxLength: 20 }),
      fc.nat(20),
      async (phrases, middle, before) => {
        // The text is read in pieces of 8,192 characters, so the interesting part lies across the first cut.
        const text = "-".repeat(8192 - before) + middle;
        expect(await blocks(phrases, saying(text))).toBe(
          phrases.some((each) => plain(text).includes(plain(each))),
        );
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});

test("a finder that has read other texts, with more states than it has shortcuts for, agrees with a plain search", () => {
  const unit = fc.constantFrom(..."aAbsßſŉ𐐨𐐀😀語 \t\u00a0\u1680\0", "\ud801");
  const rare = (count) => Array.from({ length: count }, (_, index) => String.fromCharCode(0x4e00 + index));
  fc.assert(
    fc.property(
      fc.array(fc.string({ unit, minLength: 3, maxLength: 6 }), { minLength: 1, maxLength: 30 }),
      fc.array(fc.string({ unit, maxLength: 40 }), { minLength: 100, maxLength: 100 }),
      // With so many characters in the phrases, only the first few states have shortcuts.
      fc.constantFrom(
        [],
        rare(5000)
          .join("")
          .match(/.{250}/g),
      ),
      (phrases, texts, others) => {
        const finder = new PhraseFinder([...phrases, ...others]);
        expect(texts.map((text) => finder.search()(text))).toEqual(
          texts.map((text) => phrases.some((phrase) => plain(text).includes(plain(phrase)))),
        );
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test.each([
  ["straße", "STRASSE", "STRAẞE"],
  ["gizli kayıt", "GİZLİ KAYIT", "Gizli Kayıt"],
  ["λόγος", "ΛΌΓΟΣ", "λόγοσ"],
  ["секрет", "СЕКРЕТ", "Секрет"],
  ["𐐨𐐩", "𐐀𐐁", "𐐀𐐩"],
])("%s, %s and %s each block the others", async (...spellings) => {
  for (const phrase of spellings)
    for (const text of spellings) expect([text, await blocks([phrase], saying(text))]).toEqual([text, true]);
});

const SECRET = "top secret";
test.each([
  ["a message that claims to be a file", { messages: [{ role: "user", type: "file", content: SECRET }] }],
  [
    "text beside an image's address",
    saying([{ type: "image_url", image_url: { url: "data:" }, text: SECRET }]),
  ],
  [
    "two parts",
    saying([
      { type: "text", text: "top" },
      { type: "text", text: "secret" },
    ]),
  ],
  ["a tool's description", { tools: [{ type: "function", function: { name: "f", description: SECRET } }] }],
  [
    "a parameter named like an id",
    { tools: [{ input_schema: { properties: { user_id: { description: SECRET } } } }] },
    messages,
  ],
  ["a schema for the reply", { response_format: { json_schema: { schema: { description: SECRET } } } }],
  ["a prompt variable", { nrouter_prompt_variables: { id: SECRET } }],
  ["a document's text", saying([{ type: "document", source: { type: "text", data: SECRET } }]), messages],
  [
    "an item that claims to be an image",
    { input: [{ role: "user", type: "input_image", content: SECRET }] },
    responses,
  ],
])("a phrase in %s is blocked", async (_where, fields, format) => {
  expect(await blocks([SECRET], fields, format)).toBe(true);
});

test("the bytes of media and the names of roles are not searched", async () => {
  const content = [
    { type: "image_url", image_url: { url: "data:image/png;base64,user" } },
    { type: "input_audio", input_audio: { data: "user" } },
  ];
  expect(await blocks(["user"], saying(content))).toBe(false);
});

test("other work gets turns while a long text is searched", async () => {
  let [turns, done] = [0, false];
  const search = blocks([SECRET], saying("word ".repeat(600_000))).finally(() => (done = true));
  for (; !done; turns++) await new Promise(setImmediate);
  expect([await search, turns > 15]).toEqual([false, true]);
});

test("500 phrases that normalizing makes 18 times longer take a few megabytes, and are found", async () => {
  const phrases = Array.from({ length: 500 }, (_, index) => index + "\uFDFA".repeat(250));
  expect(
    Object.values(new PhraseFinder(phrases)).reduce((sum, { byteLength = 0 }) => sum + byteLength, 0),
  ).toBeLessThan(8e6);
  expect([await blocks(phrases, saying(phrases[499])), await blocks(phrases, saying("499\uFDFA"))]).toEqual([
    true,
    false,
  ]);
});
