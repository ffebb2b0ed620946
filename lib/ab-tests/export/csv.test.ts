import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csvLine, Dollars } from "./csv";

test("each kind of value has its spelling, and only text is guarded against being a formula", () => {
  const cells = [
    null,
    undefined,
    "",
    -1.5,
    false,
    new Dollars(94),
    { a: "b" },
    "-1",
    " =A1",
    "＠a",
    "\ta",
    "a;b",
  ];
  expect(csvLine(cells)).toBe(`,,,-1.5,false,0.000000094,"{""a"":""b""}",'-1,' =A1,'＠a,"'\ta","a;b"\r\n`);
});

test("a CSV parser reads any text back as it was", () => {
  const text = fc.string({ unit: fc.constantFrom(...`a"',;\r\n\t \\日🦊`) }).map((rest) => `x${rest}`);
  fc.assert(
    fc.property(fc.array(fc.tuple(text, text, text)), (rows) => {
      expect(parse(rows.map(csvLine).join(""))).toEqual(rows);
    }),
  );
});
