import type { JsonObject } from "@/lib/json/values";

/** One server-sent event. */
export interface StreamEvent {
  event?: string | undefined;
  data: string;
}

/** The call uses a feature that the provider's format lacks. The message names the field, never its value. */
export class Untranslatable extends Error {}

export interface StreamTranslator {
  /** The caller's events for one provider event. Errors and the provider's closing event never come here. */
  push(data: JsonObject): StreamEvent[];
  /** The caller's closing events, asked for once the provider's stream has ended well. */
  end(): StreamEvent[];
}

/** Carries a call from the caller's format into the provider's, and the answer back. */
export interface Translation {
  /** Takes the caller's JSON text and gives the provider's. Throws `Untranslatable`. */
  request(text: string): string;
  /** Takes the provider's JSON text and gives the caller's. */
  reply(text: string, callerBody: JsonObject, now: Date): string;
  stream(callerBody: JsonObject, now: Date): StreamTranslator;
}
