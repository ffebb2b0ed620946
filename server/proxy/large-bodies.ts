// Parsing a body holds the process's one thread, for a tenth of a second or more at 20 MB. Bodies that are sent
// together also end together, so without turns every other call would wait for all of them.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";

const MB = 1024 * 1024;
export const LARGE_BODY_BYTES = 2 * MB;
const REST_MS_PER_MB = 1;

const oneAtATime = pLimit(1);

/**
 * Resolves when a large body may be parsed. The turn is over once the event loop moves on, so the caller must parse
 * without waiting for anything. The next turn comes after a rest, in which other calls go on.
 */
export function turnToParse(bytes: number): Promise<{ isOver: boolean }> {
  return new Promise((begin) => {
    void oneAtATime(async () => {
      const turn = { isOver: false };
      begin(turn);
      await nextTurn();
      turn.isOver = true;
      await sleep((REST_MS_PER_MB * bytes) / MB);
    });
  });
}
