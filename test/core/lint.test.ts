import { readFileSync } from "node:fs";
import { ESLint } from "eslint";
import { expect, test } from "vitest";

// The project's own configuration, without the rules that would first have to read all its types.
const eslint = new ESLint({
  ruleFilter: ({ ruleId }) => ruleId === "splitlane/floors",
  overrideConfig: { languageOptions: { parserOptions: { projectService: false } } },
});

const problemsIn = async (filePath, text) =>
  (await eslint.lintText(text, { filePath }))[0].messages.map(({ message }) => message);

test.each([
  ["lib/db/sql.ts", 'import type { Key } from "@/lib/keys/schema";', "stands above it"],
  ["lib/gateway/reply.ts", 'import { play } from "../playground/play";', "stands above it"],
  ["lib/keys/keys.ts", 'await import("@/server/start");', "stands above it"],
  ["lib/gateway/call.ts", 'import type { Gateway } from "./gateway";', "closes a circle"],
  ["lib/totals/schema.ts", 'export { windowOf } from "./window";', "closes a circle"],
])("lint refuses %s with %s", async (path, line, problem) => {
  const text = readFileSync(path, "utf8");
  expect(await problemsIn(path, text)).toEqual([]);
  expect(await problemsIn(path, `${line}\n${text}`)).toEqual([expect.stringContaining(problem)]);
});

test.each(["lib/loose.ts", "lib/new-folder/file.ts"])("lint refuses %s, which has no floor", async (path) => {
  expect(await problemsIn(path, "export {};")).toEqual([expect.stringContaining("has a floor")]);
});
