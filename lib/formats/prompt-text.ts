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

/** Says of each place in a list of messages whether it holds something other than the caller's own system prompt. */
export const outsideSystemPrompt =
  (messages: unknown[]) =>
  (index: number): boolean => {
    const { role } = objectOf(messages[index]);
    return role !== "system" && role !== "developer";
  };
