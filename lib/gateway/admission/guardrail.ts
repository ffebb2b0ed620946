import { setImmediate as nextTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { GatewayError } from "@/lib/http/gateway-error";
import { CallRequest } from "../planning/call-request";
import { textsOf } from "../planning/input";
import { PhraseFinder } from "./phrase-finder";

const PIECE_LENGTH = 8192;
const SHORTEST_PIECE = 4096;
/** After this many characters, other calls get a turn. */
const TURN_LENGTH = 128 * 1024;

/** What belongs to the character before it: marks, the second half of a pair, Korean vowels and finals, and Japanese voicing. */
const ATTACHED = /^[\p{M}\uDC00-\uDFFF\u1160-\u11FF\u3131-\u318E\uFF9E-\uFFDC]*/u;

const findersByList = new WeakMap<string[], PhraseFinder>();
const findersByText = new LRUCache<string, PhraseFinder>({ max: 20 });

/** Made at the first call that needs it, and kept through changes that leave the phrases as they are. */
function finderOf(phrases: string[]): PhraseFinder {
  const known = findersByList.get(phrases);
  if (known) return known;
  const text = JSON.stringify(phrases);
  const finder = findersByText.get(text) ?? new PhraseFinder(phrases);
  findersByText.set(text, finder);
  findersByList.set(phrases, finder);
  return finder;
}

/** The texts with a space after each, in pieces that normalize as they would together. Short texts share a piece. */
function* piecesOf(texts: string[]): Generator<string> {
  let piece = "";
  for (const text of texts) {
    let end = 0;
    do {
      const start = end;
      end += PIECE_LENGTH;
      if (end < text.length) end += ATTACHED.exec(text.slice(end, end + 64))?.[0].length ?? 0;
      piece += text.slice(start, end);
      if (piece.length < SHORTEST_PIECE) continue;
      yield piece;
      piece = "";
    } while (end < text.length);
    piece += " ";
  }
  yield piece;
}

/** Reads all that the caller wrote for the model, its tools and prompt variables included. The message does not repeat the phrase. */
export async function applyGuardrail(blockedPhrases: string[], request: CallRequest): Promise<void> {
  const holdsPhrase = finderOf(blockedPhrases).search();
  let sinceTurn = 0;
  for (const piece of piecesOf(textsOf(request))) {
    if (holdsPhrase(piece))
      throw new GatewayError("guardrail_blocked", "The input holds a phrase that this organization blocks");
    sinceTurn += piece.length;
    if (sinceTurn < TURN_LENGTH) continue;
    sinceTurn = 0;
    await nextTurn();
  }
}
