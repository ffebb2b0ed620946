import type { JsonObject } from "@/lib/json/values";
import { type Translation, Untranslatable } from "../translation";
import { chatReply } from "./chat-to-messages/chat-reply";
import { ChatStream } from "./chat-to-messages/chat-stream";
import { messagesRequest } from "./chat-to-messages/messages-request";
import { parseExact, stringifyExact } from "./exact-json";
import { chatRequest } from "./messages-to-chat/chat-request";
import { messagesReply } from "./messages-to-chat/messages-reply";
import { MessagesStream } from "./messages-to-chat/messages-stream";

function rewrite(text: string, subject: string, translate: (body: JsonObject) => JsonObject): string {
  try {
    const body = parseExact(text);
    if (!body) throw new Untranslatable(`${subject} must be a JSON object`);
    return stringifyExact(translate(body));
  } catch (error) {
    // Tool arguments are JSON inside a string, so the gateway's limit on nesting has not seen them.
    if (error instanceof RangeError) throw new Untranslatable(`${subject} is nested too deeply`);
    throw error;
  }
}

/** The caller speaks Chat Completions and the provider Messages. */
export const chatToMessages: Translation = {
  request: (text) => rewrite(text, "The request body", messagesRequest),
  reply: (text, callerBody, now) =>
    rewrite(text, "The provider's reply", (body) => chatReply(body, callerBody, now)),
  stream: (callerBody, now) => new ChatStream(callerBody, now),
};

/** The caller speaks Messages and the provider Chat Completions. */
export const messagesToChat: Translation = {
  request: (text) => rewrite(text, "The request body", chatRequest),
  reply: (text, callerBody) =>
    rewrite(text, "The provider's reply", (body) => messagesReply(body, callerBody)),
  stream: (callerBody) => new MessagesStream(callerBody),
};
