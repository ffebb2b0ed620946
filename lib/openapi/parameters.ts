import type { z } from "zod";
import type { Operation } from "./operation";
import { type JsonSchema, jsonSchemaOf } from "./schema-book";

interface Parameter {
  name: string;
  in: "path" | "query" | "header";
  required: boolean;
  schema: JsonSchema;
}

const UUID: JsonSchema = { type: "string", format: "uuid" };

const fieldsOf = (place: Parameter["in"], fields: z.ZodObject | undefined): Parameter[] =>
  Object.entries<z.ZodType>(fields?.shape ?? {}).map(([name, field]) => ({
    name,
    in: place,
    required: !field.safeParse(undefined).success,
    schema: jsonSchemaOf(field, "input"),
  }));

function ownParameters({ route, access, query, headers }: Operation): Parameter[] {
  const inPath = Array.from(route.matchAll(/\{(\w+)\}/g), ([, name = ""]): Parameter => {
    return { name, in: "path", required: true, schema: name === "id" ? UUID : { type: "string" } };
  });
  const orgId: Parameter = { name: "orgId", in: "query", required: true, schema: UUID };
  const takesOrgId = access === "member" || access === "admin";
  return [
    ...inPath,
    ...(takesOrgId ? [orgId] : []),
    ...fieldsOf("query", query),
    ...fieldsOf("header", headers),
  ];
}

/** Of the operations on one route. A parameter is required only if they all need it. */
export function parametersOf(operations: Operation[]): Parameter[] {
  const all = operations.flatMap(ownParameters);
  const parameters = [...new Map(all.map((parameter) => [parameter.name, parameter])).values()].map(
    (parameter) => {
      const needing = all.filter(({ name, required }) => name === parameter.name && required);
      return { ...parameter, required: needing.length === operations.length };
    },
  );
  const actions = operations.flatMap(({ action }) => action ?? []);
  if (actions.length > 0)
    parameters.push({
      name: "action",
      in: "query",
      required: false,
      schema: { type: "string", enum: actions },
    });
  return parameters;
}
