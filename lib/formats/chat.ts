import { invalidRequest } from "@/lib/http/gateway-error";
import { readChoicesBilling } from "./billing";
import { choicesStream, countOf, readChoicesReply } from "./choices";
import { outsideSystemPrompt } from "./prompt-text";
import type { WireFormat } from "./wire-format";

export const chat: WireFormat = {
  path: "/chat/completions",
  dialect: "openai",
  entersTests: true,
  required: ["messages"],
  inputFields: ["messages"],
  endUserFields: [["user"], ["safety_identifier"]],
  tokenLimitFields: ["max_completion_tokens", "max_tokens"],
  hasSeed: true,
  answers: (body) => countOf(body.n),
  injectPrompt(text, { messages }, prompt, mode) {
    if (!Array.isArray(messages)) throw invalidRequest("messages must be an array");
    const keeps = mode === "replace" ? outsideSystemPrompt(messages) : undefined;
    text.editItems("messages", [{ role: "system", content: prompt }], keeps);
  },
  readReply: readChoicesReply,
  readBilling: readChoicesBilling,
  stream: choicesStream,
};
