import type { ObjectText } from "@/lib/json/object-text";
import { objectOf } from "@/lib/json/values";
import { Unservable } from "./unservable";

const MAX_PROMPT_LENGTH = 32 * 1024 * 1024;

/** A slot or a prompt that is repeated many times could make a small body into a vast one. */
export function requirePromptFits(length: number): void {
  if (length > MAX_PROMPT_LENGTH)
    throw new Unservable("invalid_request", "The filled-in prompt would be larger than 32 MB");
}

export const joinPrompts = (ours: string, theirs: unknown): string =>
  typeof theirs === "string" && theirs !== "" ? `${ours}\n\n${theirs}` : ours;

/** The items of a list of messages, as they were sent, without the caller's own system prompt. */
export function withoutSystemItems(text: ObjectText, field: string, parsed: unknown[]): string[] {
  return text.items(field).filter((_item, index) => {
    const { role } = objectOf(parsed[index]);
    return role !== "system" && role !== "developer";
  });
}
