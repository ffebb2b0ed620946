const SPACE = 0x20;
const ROOT = 0;

/** Marks each character that `\s` matches. */
const IS_SPACE = Uint8Array.from({ length: 0x10000 }, (_, code) =>
  Number(/\s/.test(String.fromCharCode(code))),
);

/** Upper case, since it joins what lower case keeps apart, such as ß and ss. */
const comparable = (text: string): string => text.normalize("NFKC").toUpperCase();

/**
 * Finds any of many phrases in one pass over a text, by the method of Aho and Corasick. Letter case is
 * ignored, and any run of white space counts as one space. The libraries for this cannot take a text in pieces.
 */
export class PhraseFinder {
  /** A state is the longest beginning of a phrase that the text so far ends in. */
  private readonly steps: Map<number, number>[] = [new Map<number, number>()];
  /** The next shorter such beginning. */
  private readonly shorter = [ROOT];
  private readonly endsPhrase = [false];

  constructor(phrases: string[]) {
    for (const phrase of phrases) this.add(comparable(phrase).replace(/\s+/g, " "));
    // Breadth first, so that each state's shorter one is complete before it is needed.
    const queue = [ROOT];
    for (const state of queue) {
      for (const [code, next] of this.steps[state] ?? []) {
        const shorter = state === ROOT ? ROOT : this.step(this.shorter[state] ?? ROOT, code);
        this.shorter[next] = shorter;
        this.endsPhrase[next] ||= this.endsPhrase[shorter] ?? false;
        queue.push(next);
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

  private add(phrase: string): void {
    let state = ROOT;
    for (let at = 0; at < phrase.length; at++) {
      const code = phrase.charCodeAt(at);
      const next = this.steps[state]?.get(code) ?? this.steps.push(new Map()) - 1;
      this.steps[state]?.set(code, next);
      this.shorter[next] ??= ROOT;
      this.endsPhrase[next] ??= false;
      state = next;
    }
    this.endsPhrase[state] = true;
  }

  private step(from: number, code: number): number {
    for (let state = from; ; state = this.shorter[state] ?? ROOT) {
      const next = this.steps[state]?.get(code);
      if (next !== undefined) return next;
      if (state === ROOT) return ROOT;
    }
  }
}
