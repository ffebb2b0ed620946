import fc from "fast-check";
import { expect, test } from "vitest";
import { embeddings } from "./embeddings";

const vectors = fc.oneof(fc.array(fc.double({ noNaN: true, noDefaultInfinity: true })), fc.base64String());
const replies = fc.record({
  model: fc.constantFrom("small", "埋め込み", 'a "embedding":[1] b'),
  data: fc.array(fc.record({ embedding: vectors, object: fc.constant("embedding") })),
  usage: fc.record({ prompt_tokens: fc.nat() }),
});

function cut(bytes, places) {
  const ends = [0, ...places.map((place) => place % bytes.length).sort((a, b) => a - b), bytes.length];
  return ends.slice(1).map((end, index) => bytes.subarray(ends[index], end));
}

test("a reply measures the same without its vectors, wherever it is cut into pieces", () => {
  fc.assert(
    fc.property(
      replies,
      fc.constantFrom(0, 2),
      fc.array(fc.nat(), { maxLength: 40 }),
      (reply, indent, places) => {
        const pieces = cut(Buffer.from(JSON.stringify(reply, null, indent)), places);
        const rest = JSON.parse(embeddings.withoutBulk(pieces).toString());
        expect(embeddings.readReply(rest)).toEqual(embeddings.readReply(reply));
        expect([rest.model, rest.data.length]).toEqual([reply.model, reply.data.length]);
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test.each(["[0.5,-1e-7]", " [\n  -0.5\n]", '"AAAA/w=="'])("the vector %j is not parsed", (vector) => {
  const reply = Buffer.from(`{"data":[{"embedding":${vector}}]}`);
  expect(embeddings.withoutBulk([reply]).toString()).toBe('{"data":[{"embedding":0}]}');
});
