import { Unservable } from "./unservable";
import { embeddingUsage } from "./usage";
import { emptySummary, type WireFormat } from "./wire-format";

export const embeddings: WireFormat = {
  path: "/embeddings",
  dialect: "openai",
  entersTests: false,
  required: ["input"],
  inputFields: ["input"],
  endUserFields: [["user"]],
  tokenLimitFields: [],
  hasSeed: false,
  injectPrompt() {
    throw new Unservable("unsupported_endpoint", "Embeddings take no prompt template");
  },
  readReply: (reply) =>
    Array.isArray(reply.data) ? { ...emptySummary(), usage: embeddingUsage(reply.usage) } : null,
  stream: null,
};
