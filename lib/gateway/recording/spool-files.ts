// The files in the spool's folder. A segment has one entry on each line.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseJson } from "@/lib/json/values";
import { codeOf } from "@/lib/system/error-code";
import { type Entry, readEntry } from "./entry";

export const SEGMENT = ".jsonl";
/** A segment gets this ending before it is replayed, which tells its writer to start another. */
export const TAKEN = ".taken";
/** Version 0.1.0 wrote a file for each batch, as one array. */
const BATCH = ".json";

export interface SpoolContent {
  entries: Entry[];
  damaged: boolean;
  /** Some entries are in a newer version's format. */
  newer: boolean;
}

export const ifGone =
  <Value>(value: Value) =>
  (error: unknown): Value => {
    if (codeOf(error) !== "ENOENT") throw error;
    return value;
  };

export const linesOf = (entries: Entry[]): Buffer =>
  Buffer.from(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""));

function contentOf(stored: unknown): SpoolContent {
  const read = Array.isArray(stored) ? stored.map(readEntry) : ["damaged" as const];
  return {
    entries: read.filter((entry) => typeof entry !== "string"),
    damaged: read.includes("damaged"),
    newer: read.includes("newer"),
  };
}

/** What follows the last line end was cut off by a crash, before any caller was told that it was safe. */
export const readLines = (text: string): SpoolContent =>
  contentOf(text.split("\n").slice(0, -1).filter(Boolean).map(parseJson));

/** Oldest first. */
export async function spoolPaths(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(ifGone([]));
  return names
    .filter((name) => [SEGMENT, TAKEN, BATCH].some((ending) => name.endsWith(ending)))
    .sort()
    .map((name) => join(folder, name));
}

/** Null if the file has gone meanwhile. */
export async function readSpoolFile(path: string): Promise<SpoolContent | null> {
  const text = await readFile(path, "utf8").catch(ifGone(null));
  if (text === null) return null;
  return path.endsWith(BATCH) ? contentOf(parseJson(text)) : readLines(text);
}
