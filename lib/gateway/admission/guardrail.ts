import { setImmediate as nextTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { GatewayError } from "@/lib/http/gateway-error";
import { CallRequest } from "../planning/call-request";
import { textsOf } from "../planning/input";
import { PhraseFinder } from "./phrase-finder";

const PIECE_LENGTH = 8192;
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

/** A text in pieces that normalize as they would together. */
function* piecesOf(text: string): Generator<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE_LENGTH;
    end += ATTACHED.exec(text.slice(end, end + 64))?.[0].length ?? 0;
    yield text.slice(start, end);
  }
}

/** Reads all that the caller wrote for the model, its tools and prompt variables included. The message does not repeat the phrase. */
export async function applyGuardrail(blockedPhrases: string[], request: CallRequest): Promise<void> {
  const holdsPhrase = finderOf(blockedPhrases).search();
  let sinceTurn = 0;
  for (const text of textsOf(request)) {
    for (const piece of piecesOf(text)) {
      if (holdsPhrase(piece))
        throw new GatewayError("guardrail_blocked", "The input holds a phrase that this organization blocks");
      // A tiny text is work too.
      sinceTurn += piece.length + 16;
      if (sinceTurn < TURN_LENGTH) continue;
      sinceTurn = 0;
      await nextTurn();
    }
    holdsPhrase(" ");
  }
}
