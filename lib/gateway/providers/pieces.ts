export const joined = (pieces: Buffer[]): Buffer =>
  pieces.length === 1 && pieces[0] ? pieces[0] : Buffer.concat(pieces);

/** A body in the pieces in which it arrived. A large one that passes through is never copied into one. */
export class Pieces {
  constructor(readonly buffers: Buffer[]) {}

  toString(): string {
    return joined(this.buffers).toString();
  }
}
