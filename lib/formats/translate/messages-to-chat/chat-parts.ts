import type { JsonObject } from "@/lib/json/values";
import { optional, readChoice, readContent, readObject, readString, shape } from "../fields";

export type TextPart = { type: "text"; text: string };
export type Part =
  TextPart | { type: "image_url"; image_url: JsonObject } | { type: "file"; file: JsonObject };

export const PART_BLOCKS = ["text", "image", "document"] as const;

const readText = shape({
  mapped: ["type", "text"],
  dropped: ["cache_control", "citations", "parsed_output"],
});
const readImage = shape({ mapped: ["type", "source"], dropped: ["cache_control"] });
const readDocument = shape({
  mapped: ["type", "source", "title", "context"],
  dropped: ["cache_control"],
  neutral: { citations: [{}, { enabled: false }] },
});

export const textPart = (text: string): TextPart => ({ type: "text", text });
export const isText = (part: Part): part is TextPart => part.type === "text";

export function readTextPart(block: JsonObject, path: string): TextPart {
  readChoice(block.type, `${path}.type`, ["text"]);
  return textPart(readString(readText(block, path).text, `${path}.text`));
}

function dataUrl(source: JsonObject, path: string): string {
  const mediaType = readString(source.media_type, `${path}.media_type`);
  return `data:${mediaType};base64,${readString(source.data, `${path}.data`)}`;
}

function imagePart(block: JsonObject, blockPath: string): Part {
  const path = `${blockPath}.source`;
  const source = readObject(readImage(block, blockPath).source, path);
  const type = readChoice(source.type, `${path}.type`, ["base64", "url"]);
  const url = type === "url" ? readString(source.url, `${path}.url`) : dataUrl(source, path);
  return { type: "image_url", image_url: { url } };
}

function documentParts(block: JsonObject, blockPath: string): Part[] {
  const path = `${blockPath}.source`;
  const source = readObject(readDocument(block, blockPath).source, path);
  const title = optional(block.title, `${blockPath}.title`, readString);
  const context = optional(block.context, `${blockPath}.context`, readString);
  const type = readChoice(source.type, `${path}.type`, ["base64", "text", "content"]);
  const notes = context ? [textPart(context)] : [];
  if (type === "base64") {
    const file = { filename: title || "document.pdf", file_data: dataUrl(source, path) };
    return [...notes, { type: "file", file }];
  }
  if (title) notes.unshift(textPart(title));
  if (type === "text") return [...notes, textPart(readString(source.data, `${path}.data`))];
  return [...notes, ...readContent(source.content, `${path}.content`, chatParts).flat()];
}

/** The Chat content parts for a text, image or document block. */
export function chatParts(block: JsonObject, path: string): Part[] {
  const type = readChoice(block.type, `${path}.type`, PART_BLOCKS);
  if (type === "document") return documentParts(block, path);
  return [type === "image" ? imagePart(block, path) : readTextPart(block, path)];
}

/** Text alone goes as one string, the only form that every compatible server takes. */
export function chatContent(parts: Part[]): string | Part[] {
  return parts.every(isText) ? parts.map((part) => part.text).join("\n\n") : parts;
}
