import { mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { v7 as uuidv7 } from "uuid";
import { parseJson } from "@/lib/json/values";
import { createDurably } from "@/lib/system/durable-file";
import { codeOf } from "@/lib/system/error-code";
import { log } from "@/lib/system/log";
import { type Entry, readEntry } from "./entry";

const ifGone =
  <Value>(value: Value) =>
  (error: unknown): Value => {
    if (codeOf(error) !== "ENOENT") throw error;
    return value;
  };

/**
 * Entries that the database did not take in time, a file for each batch. Writing an entry twice does
 * no harm, so processes that share the folder need no lock.
 */
export class Spool {
  /** Only if the disk fails too. */
  private readonly unsaved = new Set<Entry[]>();

  constructor(private readonly folder: string) {}

  /** A `rejected` file holds what the database refused. It is kept for the operator, and not sent again. */
  async keep(entries: Entry[], extension: "json" | "rejected" = "json"): Promise<void> {
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await createDurably(join(this.folder, `${uuidv7()}.${extension}`), JSON.stringify(entries));
    } catch (err) {
      log.error(
        { err, calls: entries.length },
        "The spool cannot be written, so these calls are kept in memory only",
      );
      if (extension === "json") this.unsaved.add(entries);
    }
  }

  /** Hands each batch to `write`, and forgets it if that says it is all written. Stops at the first failure. */
  async replay(write: (entries: Entry[]) => Promise<boolean>): Promise<void> {
    for (const entries of this.unsaved) if (await write(entries)) this.unsaved.delete(entries);
    for (const path of await this.paths()) {
      const { entries, damaged, newer } = await this.read(path);
      if (!(await write(entries)) || newer) continue;
      if (damaged) {
        log.error(
          { path },
          "A spool file is damaged. What could be read of it is written, and it has been set aside",
        );
        await rename(path, `${path}.rejected`).catch(ifGone(undefined));
      } else {
        await rm(path, { force: true });
      }
    }
  }

  /** Every entry that is on disk and still to be written. */
  async waiting(): Promise<Entry[]> {
    const entries: Entry[][] = [];
    for (const path of await this.paths()) entries.push((await this.read(path)).entries);
    return entries.flat();
  }

  private async paths(): Promise<string[]> {
    const names = await readdir(this.folder).catch(ifGone([]));
    return names
      .filter((name) => name.endsWith(".json"))
      .sort()
      .map((name) => join(this.folder, name));
  }

  private async read(path: string): Promise<{ entries: Entry[]; damaged: boolean; newer: boolean }> {
    const stored = parseJson(await readFile(path, "utf8").catch(ifGone("[]")));
    const read = Array.isArray(stored) ? stored.map(readEntry) : ["damaged" as const];
    return {
      entries: read.filter((entry) => typeof entry !== "string"),
      damaged: read.includes("damaged"),
      newer: read.includes("newer"),
    };
  }
}
