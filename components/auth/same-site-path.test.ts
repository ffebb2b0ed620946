import { expect, test } from "vitest";
import { sameSitePath } from "./same-site-path";

const ORIGIN = "http://localhost:3000";

test.each(["/keys", "/invite?token=a%20b", "/requests?unit=u#top"])("%s is kept", (next) => {
  expect(sameSitePath(next, ORIGIN)).toBe(next);
});

test.each([
  null,
  "",
  "https://other.example/a",
  "//other.example/a",
  "/\\other.example/a",
  "/\t/other.example/a",
  "/.//other.example",
  "javascript:void(0)",
  `blob:${ORIGIN}/a`,
  "http://",
])("%j leads to the overview", (next) => {
  expect(sameSitePath(next, ORIGIN)).toBe("/");
});
