import { createHash } from "node:crypto";
import { malformed } from "./fields";

/** Messages limits the characters of a tool call's id, and Chat Completions its length. */
const PORTABLE_TOOL_ID = /^[\w-]{1,40}$/;

export const sha256 = (text: string): string => createHash("sha256").update(text).digest("hex");

/** An id that both formats take. It depends on `id` alone, so a call and its result still match. */
export const portableToolId = (id: string): string =>
  PORTABLE_TOOL_ID.test(id) ? id : `call_${sha256(id).slice(0, 32)}`;

/** The id of a tool call in a reply. Some servers give none. */
export function replyToolId(id: unknown, replyId: unknown, position: number): string {
  if (typeof id === "string" && id !== "") return portableToolId(id);
  return portableToolId(`${typeof replyId === "string" ? replyId : ""}#${position}`);
}

export function readEndUser(value: unknown, path: string): string {
  const isId = typeof value === "string" || typeof value === "number" || typeof value === "bigint";
  return isId ? String(value) : malformed(path, "a string");
}
