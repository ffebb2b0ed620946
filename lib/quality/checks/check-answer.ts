// The free check behind `invalid_rate`: could the caller's code use this answer?
import { isObject, parseJson } from "@/lib/json/values";
import type { Answer } from "../content";
import type { Expectation } from "./expectation";
import { plainlyFits } from "./plainly-fits";
import type { Checked, CheckSchema } from "./schema-check";

const MAX_NAME = 100;

/** A tool in a namespace is forced by its name alone. */
const isCallOf = (tool: string, called: string) => called === tool || called.endsWith(`__${tool}`);

/** Each tool call's arguments, or else the text if it should be JSON. Undefined stands for what is not JSON. */
function valuesIn({ json }: Expectation, { text, calls }: Answer): unknown[] {
  if (calls.length > 0) return calls.map((call) => parseJson(call.arguments));
  return json ? [parseJson(text)] : [];
}

/** What can be told without a schema. `values` are those of `valuesIn`. */
function plainProblem(
  { json, tools, hasOtherTools, toolChoice }: Expectation,
  { calls }: Answer,
  values: unknown[],
): string | null {
  if (typeof toolChoice === "object" && !calls.some(({ name }) => isCallOf(toolChoice.name, name)))
    return `It does not call the forced tool ${toolChoice.name.slice(0, MAX_NAME)}`;
  if (toolChoice === "required" && calls.length === 0 && !hasOtherTools)
    return "It calls no tool, though one was required";
  for (const [index, { name }] of calls.entries()) {
    const isKnown = tools.some((tool) => tool.name === name);
    if (!isKnown && !hasOtherTools)
      return `It calls ${name.slice(0, MAX_NAME)}, which is not one of the tools`;
    if (isKnown && !isObject(values[index]))
      return `The arguments for ${name.slice(0, MAX_NAME)} are not a JSON object`;
  }
  return json && calls.length === 0 && values[0] === undefined ? "It is not JSON" : null;
}

/** A problem, or else the parts of the answer that need the full check against a schema. */
function firstLook(expectation: Expectation, answer: Answer) {
  const values = valuesIn(expectation, answer);
  const problem = plainProblem(expectation, answer, values);
  if (problem) return problem;
  const { json, tools } = expectation;
  const parts = answer.calls.flatMap(({ name, arguments: text }, index) => {
    const schema = tools.find((tool) => tool.name === name)?.schema;
    return schema && !plainlyFits(schema, values[index])
      ? { schema, text, subject: `The arguments for ${name.slice(0, MAX_NAME)} break its schema` }
      : [];
  });
  if (isObject(json) && answer.calls.length === 0 && !plainlyFits(json, values[0]))
    parts.push({ schema: json, text: answer.text, subject: "It breaks the schema" });
  return parts;
}

/** Null if it cannot be told, as when a schema is not valid or takes too long. */
export async function checkAnswer(
  expectation: Expectation,
  answer: Answer,
  checkSchema: CheckSchema,
): Promise<Checked | null> {
  const parts = firstLook(expectation, answer);
  if (typeof parts === "string") return { problem: parts };

  let isKnown = true;
  for (const { schema, text, subject } of parts) {
    const checked = await checkSchema(schema, text);
    if (checked?.problem) return { problem: `${subject}: ${checked.problem}` };
    isKnown &&= checked !== null;
  }
  return isKnown ? { problem: null } : null;
}
