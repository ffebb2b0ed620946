import type { z } from "zod";
import { parseOr } from "@/lib/json/parse-or";
import { BadJson, decodeBody, parseBody } from "@/lib/json/scan";
import { isStorable } from "@/lib/values/storable-text";
import { ApiError } from "./api-error";
import { Upload } from "./upload";

const MAX_BODY_BYTES = 1024 * 1024;

const invalid = (message: string, field?: string) => new ApiError("invalid", message, { field });
const tooLarge = () => new ApiError("too_large", "The body is larger than 1 MB");

async function readBytes(request: Request): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of new Upload(request, MAX_BODY_BYTES, tooLarge)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function requireStorable(value: unknown, field: string): void {
  if (typeof value === "string" && !isStorable(value)) {
    throw invalid(`${field} holds a character that cannot be stored (NUL or half of a surrogate pair)`);
  }
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    requireStorable(key, "A field's name");
    requireStorable(inner, Array.isArray(value) ? field : key);
  }
}

function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  requireStorable(value, "The body");
  return parseOr(schema, value, invalid);
}

/** An empty body reads as `{}`. */
export async function readJson<Schema extends z.ZodType>(
  request: Request,
  schema: Schema,
): Promise<z.output<Schema>> {
  const bytes = await readBytes(request);
  try {
    return parse(schema, parseBody(decodeBody(bytes).trim() || "{}"));
  } catch (error) {
    throw error instanceof BadJson ? invalid(error.message) : error;
  }
}

/** A parameter that is there but empty reads as one that is left out. */
export function readQuery<Schema extends z.ZodType>(request: Request, schema: Schema): z.output<Schema> {
  const given = [...new URL(request.url).searchParams].filter(([, value]) => value !== "");
  return parse(schema, Object.fromEntries(given));
}

/** Null if the address has none of the schema's parameters, which asks for the whole list. */
export function readListQuery<Schema extends z.ZodObject>(request: Request, schema: Schema) {
  const given = new URL(request.url).searchParams;
  return Object.keys(schema.shape).some((name) => given.has(name)) ? readQuery(request, schema) : null;
}
