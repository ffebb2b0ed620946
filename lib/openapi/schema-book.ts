import { z } from "zod";
import * as reports from "@/lib/ab-tests/report-schema";
import { Analysis } from "@/lib/analysis/schema";
import * as auth from "@/lib/auth/schema";
import * as catalog from "@/lib/catalog/schema";
import { FeedbackReply } from "@/lib/feedback/schema";
import { Refusal } from "@/lib/http/schema";
import * as keys from "@/lib/keys/schema";
import * as metrics from "@/lib/metrics/schema";
import * as people from "@/lib/organizations/schema";
import * as playground from "@/lib/playground/schema";
import * as prompts from "@/lib/prompts/schema";
import * as requests from "@/lib/requests/schema";
import * as tests from "@/lib/stored-tests/schema";
import * as analytics from "@/lib/usage/schema";
import { NoFields } from "@/lib/values/fields";
import * as gateway from "./gateway-schemas";

export type JsonSchema = z.core.JSONSchema.BaseSchema;
type Side = "input" | "output";

const MODULES = [
  reports,
  tests,
  metrics,
  analytics,
  auth,
  catalog,
  keys,
  people,
  playground,
  prompts,
  requests,
  gateway,
];

/** A schema goes by the name that it is exported under. */
const NAMES = new Map<unknown, string>(
  [...MODULES, { Analysis, FeedbackReply, NoFields, Refusal }]
    .flatMap((exported) => Object.entries(exported))
    .map(([name, schema]) => [schema, name]),
);

export function jsonSchemaOf(schema: z.ZodType, io: Side): JsonSchema {
  const { $schema, ...converted } = z.toJSONSchema(schema, {
    io,
    override({ jsonSchema }) {
      // Replies gain fields over time, and a generated client must not refuse them.
      if (io === "output" && jsonSchema.additionalProperties === false)
        delete jsonSchema.additionalProperties;
      // The format says the same in one word.
      if (jsonSchema.format) delete jsonSchema.pattern;
    },
  });
  return converted;
}

/** Collects the named schemas that a document refers to. */
export class SchemaBook {
  readonly schemas: Record<string, JsonSchema> = {};

  refer(schema: z.ZodType, io: Side): JsonSchema {
    if (schema instanceof z.ZodArray)
      return { type: "array", items: this.refer(schema.element as z.ZodType, io) };
    const name = NAMES.get(schema);
    if (!name) return jsonSchemaOf(schema, io);
    this.schemas[name] ??= jsonSchemaOf(schema, io);
    return { $ref: `#/components/schemas/${name}` };
  }

  /** Any one of several. */
  referToAny(schemas: z.ZodType[], io: Side): JsonSchema | undefined {
    const anyOf = [...new Set(schemas)].map((schema) => this.refer(schema, io));
    return anyOf.length > 1 ? { anyOf } : anyOf[0];
  }
}
