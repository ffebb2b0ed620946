import { readEmbeddingsBilling } from "./billing";
import { Unservable } from "./unservable";
import { emptySummary, type WireFormat } from "./wire-format";

function refusePrompt(): never {
  throw new Unservable("unsupported_endpoint", "Embeddings take no prompt template");
}

const VECTOR_NAME = Buffer.from('"embedding":');
const NO_VECTOR = Buffer.from("0");
/** The start of a list of numbers or of a base64 string. */
const OPENING = /^\s*(?:"|\[\s*-?\d)/;
/** More than the white space that any server puts before a vector's first number. */
const OPENING_BYTES = 32;

/**
 * Puts a 0 in place of each vector. The vectors are nearly all of a reply, and nothing in them is measured.
 * One whose start is cut in two by the end of a piece is left in.
 */
function withoutVectors(pieces: Buffer[]): Buffer {
  const kept: Buffer[] = [];
  /** What ends the vector that is being passed over. */
  let closer: string | null = null;
  for (const piece of pieces) {
    for (let at = 0; at < piece.length;) {
      if (closer) {
        at = piece.indexOf(closer, at) + 1;
        if (at === 0) break;
        closer = null;
      }
      const name = piece.indexOf(VECTOR_NAME, at);
      const value = name === -1 ? piece.length : name + VECTOR_NAME.length;
      kept.push(piece.subarray(at, value));
      const [opening = ""] = OPENING.exec(piece.toString("latin1", value, value + OPENING_BYTES)) ?? [];
      at = value + opening.length;
      if (opening === "") continue;
      kept.push(NO_VECTOR);
      closer = opening.endsWith('"') ? '"' : "]";
    }
  }
  return Buffer.concat(kept);
}

export const embeddings: WireFormat = {
  path: "/embeddings",
  dialect: "openai",
  entersTests: false,
  required: ["input"],
  inputFields: ["input"],
  endUserFields: [["user"]],
  tokenLimitFields: [],
  hasSeed: false,
  checkPrompt: refusePrompt,
  injectPrompt: refusePrompt,
  withoutBulk: withoutVectors,
  readReply(reply) {
    if (!Array.isArray(reply.data)) return null;
    const summary = emptySummary();
    readEmbeddingsBilling(summary, reply);
    return summary;
  },
  stream: null,
};
