import { expect, test } from "vitest";
import { TestDraft } from "@/lib/stored-tests/schema";
import { draftOf, testValues } from "./test-values";

test.each([
  { max_tokens: 5, temperature: 0 },
  { max_completion_tokens: 5, seed: -7 },
])("a draft with the overrides %j comes through the form unchanged", (config_override) => {
  const draft = TestDraft.parse({
    name: "Test",
    description: "Text",
    model: "large",
    traffic_percentage: 0.07,
    variants: [
      { name: "a", model: "large", weight: 0.145 },
      { name: "b", model: "small", weight: 0.855, config_override },
    ],
  });
  expect(draftOf(testValues(draft), [])).toEqual(draft);
});
