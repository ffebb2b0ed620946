import { sumOf } from "@/lib/values/sum-of";

const SPACE = 0x20;
const ROOT = 0;
const FOUND = -1;

/**
 * Upper case, since it joins what lower case keeps apart, such as ß and ss. Turkish has a capital of its own
 * for i, and German one for ß, which `toUpperCase` does not give.
 */
const upperCase = (text: string): string => text.toUpperCase().replaceAll("İ", "I").replaceAll("ẞ", "SS");

/** Stands for a code that has no single code as its upper case: half of a surrogate pair, or a letter such as ß. */
const IRREGULAR = 0;

function foldedCode(code: number): number {
  const upper = upperCase(String.fromCharCode(code));
  if (upper.length > 1 || (code >= 0xd800 && code <= 0xdfff)) return IRREGULAR;
  return upper.trim() === "" ? SPACE : upper.charCodeAt(0);
}

let allFolded: Uint16Array | undefined;
/** For each character its upper case, and a space for any white space. */
const foldedCodes = () => (allFolded ??= new Uint16Array(0x10000).map((_, code) => foldedCode(code)));

let scratch = Buffer.alloc(0);

/** A text as UTF-16, in memory that the next call overwrites. Reading this takes half as long as `charCodeAt` does. */
function bytesOf(text: string): DataView {
  if (scratch.length < 2 * text.length) scratch = Buffer.alloc(2 * text.length);
  return new DataView(scratch.buffer, scratch.byteOffset, scratch.write(text, "utf16le"));
}

const MAX_SHORTCUTS = 2 ** 18;
const NO_SHORTCUT = 0xffff;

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
  /**
   * Steps that have been taken before, so that most characters take one look-up. It has a column for each character
   * of the phrases, and a row for each of the first `rows` states. Those are the shortest, in which a text mostly is.
   */
  private readonly shortcuts: Uint16Array;
  private readonly rows: number;
  /** Where each character's column begins. */
  private readonly columnOf: Int32Array;

  constructor(given: string[]) {
    const phrases = given.map((phrase) =>
      upperCase(phrase.normalize("NFKC")).replace(/\s+/g, " ").slice(0, MAX_PHRASE_LENGTH),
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

    // The first column is for irregular characters, and stays empty. The second is for all that are in no phrase.
    const columns = new Int32Array(0x10000).fill(1);
    columns[IRREGULAR] = 0;
    let width = 2;
    for (const code of [SPACE, ...new Set(this.lastCode)]) if (columns[code] === 1) columns[code] = width++;
    this.rows = Math.min(size, NO_SHORTCUT, Math.floor(MAX_SHORTCUTS / width));
    this.shortcuts = new Uint16Array(width * this.rows).fill(NO_SHORTCUT);
    this.columnOf = new Int32Array(foldedCodes()).map((code) => (columns[code] ?? 0) * this.rows);
  }

  /** Gives a function that takes the pieces of one text in turn, and says whether a phrase has ended so far. */
  search(): (piece: string) => boolean {
    let state = ROOT;
    return (piece) => state === FOUND || (state = this.read(state, piece.normalize("NFKC"))) === FOUND;
  }

  /**
   * Gives the state after the text, or `FOUND`. Each look-up has to wait for the one before it, so the processor can
   * read the two halves of a text side by side in little more than the time of one.
   *
   * The second half starts from the root, and so misses a phrase that lies across the middle. The first therefore reads
   * on past the middle until it is at the root too. From there on, it would take the same steps as the second did.
   */
  private read(from: number, text: string): number {
    const { shortcuts, rows, columnOf } = this;
    const bytes = bytesOf(text);
    const half = text.length >> 1;
    const offset = text.length - half;
    let [first, second, at] = [from, ROOT, 0];
    while (at < half) {
      // Nearly all the time goes here.
      for (; at < half && first < rows && second < rows; at++) {
        const one = shortcuts[(columnOf[bytes.getUint16(2 * at, true)] as number) + first] as number;
        const other = shortcuts[
          (columnOf[bytes.getUint16(2 * (at + offset), true)] as number) + second
        ] as number;
        if (one === NO_SHORTCUT || other === NO_SHORTCUT) break;
        first = one;
        second = other;
      }
      if (at === half) break;
      first = this.readAt(first, text, at);
      second = this.readAt(second, text, offset + at++);
      if (first === FOUND || second === FOUND) return FOUND;
    }
    for (; at < text.length && first !== FOUND; at++) {
      if (first === ROOT && at >= offset) return second;
      first = this.readAt(first, text, at);
    }
    return first;
  }

  /** Takes one step, and keeps it as a shortcut if it can. */
  private readAt(state: number, text: string, at: number): number {
    const code = text.charCodeAt(at);
    const place = state < this.rows ? (this.columnOf[code] as number) + state : null;
    if (place !== null && this.shortcuts[place] !== NO_SHORTCUT) return this.shortcuts[place] as number;
    const folded = foldedCodes()[code] as number;
    if (folded === IRREGULAR) return this.readIrregular(state, text, at);
    const next = this.follow(state, folded);
    if (place !== null && next !== FOUND && next < NO_SHORTCUT) this.shortcuts[place] = next;
    return next;
  }

  private readIrregular(from: number, text: string, at: number): number {
    // A surrogate pair is read whole at its first half, so its second half is passed over.
    if ((text.codePointAt(at - 1) ?? 0) > 0xffff) return from;
    const upper = upperCase(String.fromCodePoint(text.codePointAt(at) ?? 0));
    let state = from;
    for (let index = 0; index < upper.length && state !== FOUND; index++)
      state = this.follow(state, upper.charCodeAt(index));
    return state;
  }

  /** A step through a text, in which a space after a space does not count. */
  private follow(state: number, code: number): number {
    if (code === SPACE && this.lastCode[state] === SPACE) return state;
    const next = this.step(state, code);
    return this.endsPhrase[next] ? FOUND : next;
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
