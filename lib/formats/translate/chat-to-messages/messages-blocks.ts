import type { JsonObject } from "@/lib/json/values";
import { nonEmpty, optional, readChoice, readContent, readString, refuse, shape } from "../fields";

const dropped = ["cache_control", "prompt_cache_breakpoint"];
const PART_SHAPES = {
  text: shape({ mapped: ["type", "text"], dropped }),
  refusal: shape({ mapped: ["type", "refusal"], dropped }),
  image_url: shape({ mapped: ["type", "image_url"], dropped }),
  file: shape({ mapped: ["type", "file"], dropped }),
};
const readImage = shape({ mapped: ["url"], neutral: { detail: ["auto", "high"] } });
const readFile = shape({ mapped: ["file_data", "filename"] });

type PartType = keyof typeof PART_SHAPES;

const DATA_URL_HEAD = /^data:([^;,]{1,100})(?:;[^;,]{1,100}){0,4}?;base64,/i;
const IMAGE_TYPES = ["image/jpeg", "image/png", "image/gif", "image/webp"];
const PDF = "application/pdf";
/** `%PDF` in base64. */
const PDF_START = "JVBER";

function base64Source(url: string) {
  const [head, declaredType] = DATA_URL_HEAD.exec(url) ?? [];
  if (!head || !declaredType) return null;
  const mediaType = declaredType.toLowerCase().replace("image/jpg", "image/jpeg");
  return { type: "base64", media_type: mediaType, data: url.slice(head.length) };
}

function imageBlock(value: unknown, path: string): JsonObject {
  const url = readString(readImage(value, path).url, `${path}.url`);
  if (/^https?:\/\//i.test(url)) return { type: "image", source: { type: "url", url } };
  const source = base64Source(url);
  if (!source || !IMAGE_TYPES.includes(source.media_type)) {
    refuse(`${path}.url`, "use a web address, or a base64 data URL of a JPEG, PNG, GIF or WebP image");
  }
  return { type: "image", source };
}

function documentBlock(value: unknown, path: string): JsonObject {
  const file = readFile(value, path);
  const data = readString(file.file_data, `${path}.file_data`);
  const source = data.startsWith(PDF_START) ? { type: "base64", media_type: PDF, data } : base64Source(data);
  if (source?.media_type !== PDF) refuse(`${path}.file_data`, "use a base64 PDF");
  const title = optional(file.filename, `${path}.filename`, readString);
  return { type: "document", source, title: title || undefined };
}

function block(part: JsonObject, path: string, types: readonly PartType[]): JsonObject | null {
  const type = readChoice(part.type, `${path}.type`, types);
  const value = PART_SHAPES[type](part, path)[type];
  const valuePath = `${path}.${type}`;
  if (type === "image_url") return imageBlock(value, valuePath);
  if (type === "file") return documentBlock(value, valuePath);
  const text = readString(value, valuePath);
  // Messages refuses a text block that is empty or all white space.
  return /\S/.test(text) ? { type: "text", text } : null;
}

/** The blocks for a Chat message's `content`, which may hold parts of the given types. */
export function messagesBlocks(content: unknown, path: string, types: readonly PartType[]): JsonObject[] {
  const blocks = readContent(content, path, (part, partPath) => block(part, partPath, types));
  return blocks.filter((item) => item !== null);
}

/** A lone text block as a string, which is how a caller of Messages would have written it. */
export function compact(blocks: JsonObject[]): unknown {
  const [first] = blocks;
  return blocks.length === 1 && first?.type === "text" ? first.text : nonEmpty(blocks);
}
