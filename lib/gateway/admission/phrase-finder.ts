import { sumOf } from "@/lib/values/sum-of";

const SPACE = 0x20;
const ROOT = 0;

/** Marks each character that `\s` matches. */
const IS_SPACE = Uint8Array.from({ length: 0x10000 }, (_, code) =>
  Number(/\s/.test(String.fromCharCode(code))),
);

/** Upper case, since it joins what lower case keeps apart, such as ß and ss. */
const comparable = (text: string): string => text.normalize("NFKC").toUpperCase();

/** Normalizing can make a phrase many times longer. One that is past this is known by its beginning. */
const MAX_PHRASE_LENGTH = 512;

/**
 * Finds any of many phrases in one pass over a text, by the method of Aho and Corasick. Letter case is
 * ignored, and any run of white space counts as one space. The libraries for this cannot take a text in pieces.
 *
 * A state is the longest beginning of a phrase that the text so far ends in. The first four arrays go by state.
 */
export class PhraseFinder {
  private readonly parent: Int32Array;
  private readonly lastCode: Uint16Array;
  /** The next shorter beginning that the text ends in too. */
  private readonly shorter: Int32Array;
  private readonly endsPhrase: Uint8Array;
  /** A hash table of the states, by their parent and last character. The root marks an empty place. */
  private readonly places: Int32Array;

  constructor(given: string[]) {
    const phrases = given.map((phrase) =>
      comparable(phrase).replace(/\s+/g, " ").slice(0, MAX_PHRASE_LENGTH),
    );
    const size = 1 + sumOf(phrases, ({ length }) => length);
    this.parent = new Int32Array(size);
    this.lastCode = new Uint16Array(size);
    this.shorter = new Int32Array(size);
    this.endsPhrase = new Uint8Array(size);
    this.places = new Int32Array(2 ** Math.ceil(Math.log2(4 * size)));

    // One character of every phrase at a time, so that all shorter states are complete before they are needed.
    const reached = phrases.map(() => ROOT);
    for (let depth = 0, count = 1; depth < MAX_PHRASE_LENGTH; depth++) {
      for (const [index, phrase] of phrases.entries()) {
        if (depth >= phrase.length) continue;
        const [from, code] = [reached[index] ?? ROOT, phrase.charCodeAt(depth)];
        const state = this.places[this.placeOf(from, code)] || this.add(count++, from, code);
        if (depth === phrase.length - 1) this.endsPhrase[state] = 1;
        reached[index] = state;
      }
    }
  }

  /** Gives a function that takes the pieces of one text in turn, and says whether a phrase has ended in this one. */
  search(): (piece: string) => boolean {
    let state = ROOT;
    let last = 0;
    return (piece) => {
      const text = comparable(piece);
      for (let at = 0; at < text.length; at++) {
        const code = IS_SPACE[text.charCodeAt(at)] ? SPACE : text.charCodeAt(at);
        if (code === SPACE && last === SPACE) continue;
        last = code;
        state = this.step(state, code);
        if (this.endsPhrase[state]) return true;
      }
      return false;
    };
  }

  private add(state: number, parent: number, code: number): number {
    const shorter = parent === ROOT ? ROOT : this.step(this.shorter[parent] ?? ROOT, code);
    this.parent[state] = parent;
    this.lastCode[state] = code;
    this.shorter[state] = shorter;
    this.endsPhrase[state] = this.endsPhrase[shorter] ?? 0;
    this.places[this.placeOf(parent, code)] = state;
    return state;
  }

  /** Where the state that follows `parent` with `code` is, or would go. */
  private placeOf(parent: number, code: number): number {
    const mask = this.places.length - 1;
    for (let place = (Math.imul(parent, 0x9e3779b1) + Math.imul(code, 0x85ebca6b)) >>> 8; ; place++) {
      const state = this.places[place & mask] ?? ROOT;
      if (state === ROOT || (this.parent[state] === parent && this.lastCode[state] === code))
        return place & mask;
    }
  }

  private step(from: number, code: number): number {
    for (let state = from; ; state = this.shorter[state] ?? ROOT) {
      const next = this.places[this.placeOf(state, code)] ?? ROOT;
      if (next !== ROOT || state === ROOT) return next;
    }
  }
}
