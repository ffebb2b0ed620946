import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { createDurably } from "@/lib/durable-file";
import { codeOf } from "@/lib/error-code";
import { log } from "@/lib/log";
import type { Entry } from "./entry";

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
  private readonly unsaved: Entry[][] = [];

  constructor(private readonly folder: string) {}

  /** A `rejected` file holds what the database refused. It is kept for the operator, and not sent again. */
  async keep(entries: Entry[], extension: "json" | "rejected" = "json"): Promise<void> {
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await createDurably(
        join(this.folder, `${Date.now()}-${randomUUID()}.${extension}`),
        JSON.stringify(entries),
      );
    } catch (err) {
      log.error(
        { err, calls: entries.length },
        "The spool cannot be written, so these calls are kept in memory only",
      );
      if (extension === "json") this.unsaved.push(entries);
    }
  }

  /** Hands each batch to `write`, and forgets it once that succeeds. Stops at the first failure. */
  async replay(write: (entries: Entry[]) => Promise<void>): Promise<void> {
    for (let entries = this.unsaved[0]; entries; entries = this.unsaved[0]) {
      await write(entries);
      this.unsaved.shift();
    }
    for (const path of await this.paths()) {
      const entries = await this.read(path);
      if (entries.length > 0) await write(entries);
      await rm(path, { force: true });
    }
  }

  /** Every entry that is on disk and still to be written. */
  async waiting(): Promise<Entry[]> {
    const entries: Entry[][] = [];
    for (const path of await this.paths()) entries.push(await this.read(path));
    return entries.flat();
  }

  private async paths(): Promise<string[]> {
    const names = await readdir(this.folder).catch(ifGone([]));
    return names
      .filter((name) => name.endsWith(".json"))
      .sort()
      .map((name) => join(this.folder, name));
  }

  private async read(path: string): Promise<Entry[]> {
    const text = await readFile(path, "utf8").catch(ifGone("[]"));
    try {
      return JSON.parse(text) as Entry[];
    } catch {
      log.error({ path }, "A spool file is damaged, and has been set aside");
      await rename(path, `${path}.rejected`).catch(ifGone(undefined));
      return [];
    }
  }
}
