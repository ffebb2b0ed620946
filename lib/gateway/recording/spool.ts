import { mkdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { v7 as uuidv7 } from "uuid";
import { createDurably } from "@/lib/system/durable-file";
import { log } from "@/lib/system/log";
import { sumOf } from "@/lib/values/sum-of";
import type { Entry } from "./entry";
import { readReserve, Reserve } from "./reserve";
import { SegmentWriter } from "./segment-writer";
import { ifGone, linesOf, readSpoolFile, SEGMENT, spoolPaths, TAKEN } from "./spool-files";

/** Takes entries, and says whether they are all in the database now. */
type Write = (entries: Entry[]) => Promise<boolean>;

/**
 * Keeps the entries that the database did not take. Writing an entry twice does no harm, so processes
 * that share the folder need no lock.
 */
export class Spool {
  /** The last write to the folder failed. */
  isFailing = false;
  /** Only if the disk fails too. */
  private readonly unsaved = new Set<Entry[]>();
  private readonly unusable = new Set<string>();
  private readonly segments: SegmentWriter;
  /** Writes, and what must not overlap with one, take turns. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly folder: string,
    private readonly reserve: Reserve | null = null,
  ) {
    this.segments = new SegmentWriter(folder);
  }

  get rowsOnlyInMemory(): number {
    return sumOf([...this.unsaved], ({ length }) => length);
  }

  /** Never rejects. */
  keep(entries: Entry[]): Promise<void> {
    return this.inTurn(async () => {
      if (!(await this.save(linesOf(entries)))) this.unsaved.add(entries);
    });
  }

  /** For what the database refused. It is kept for the operator, and not sent again. */
  async setAside(entries: Entry[]): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await createDurably(join(this.folder, `${uuidv7()}.rejected`), linesOf(entries));
  }

  /** After a failure, finds out whether the folder can be written again, and saves what is only in memory. */
  retry(): Promise<void> {
    return this.inTurn(async () => {
      if (this.isFailing) await this.save(Buffer.from("\n"), { useReserve: false });
      for (const entries of this.unsaved) {
        if (this.isFailing || !(await this.save(linesOf(entries)))) return;
        this.unsaved.delete(entries);
      }
    });
  }

  /** Hands all that was kept before now to `write`, in bulk. Says whether nothing is left of it. Stops at the first failure. */
  async replay(write: Write): Promise<boolean> {
    await this.inTurn(() => this.segments.end());
    for (const entries of this.unsaved) if (await write(entries)) this.unsaved.delete(entries);
    let isEmpty = (await this.replayReserve(write)) && this.unsaved.size === 0;
    for (const path of await spoolPaths(this.folder))
      isEmpty =
        (await replayFile(path, write).catch((error: unknown) => this.passOver(path, error))) && isEmpty;
    return isEmpty;
  }

  /** Gives the entries that are on disk and still to be written, a file's worth at a time. */
  async *waiting(): AsyncGenerator<Entry[]> {
    yield (await readReserve(this.folder)).entries;
    for (const path of await spoolPaths(this.folder))
      yield ((await readSpoolFile(path)) ?? (await readSpoolFile(path + TAKEN)))?.entries ?? [];
  }

  async bytesOnDisk(): Promise<number> {
    let bytes = this.reserve?.usedBytes ?? 0;
    for (const path of await spoolPaths(this.folder))
      bytes += (await stat(path).catch(ifGone(null)))?.size ?? 0;
    return bytes;
  }

  /** A file that this process may not read or remove holds up neither the later ones nor other processes. */
  private passOver(path: string, err: unknown): true {
    if (!(err instanceof Error && "syscall" in err)) throw err;
    if (!this.unusable.has(path))
      log.error({ err, path }, "A spool file cannot be used. It is tried again every second");
    this.unusable.add(path);
    return true;
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(work);
    this.turn = result.catch(() => {});
    return result;
  }

  private async save(lines: Buffer, { useReserve = true } = {}): Promise<boolean> {
    try {
      await this.segments.append(lines);
      this.isFailing = false;
      return true;
    } catch (err) {
      if (!this.isFailing) log.error({ err, folder: this.folder }, "The spool cannot be written");
      this.isFailing = true;
      if (!useReserve || !this.reserve) return false;
      return this.reserve.append(lines).then(
        () => true,
        () => false,
      );
    }
  }

  private async replayReserve(write: Write): Promise<boolean> {
    const { reserve } = this;
    const usedBytes = reserve?.usedBytes;
    if (!reserve || !usedBytes) return true;
    if (!(await write((await readReserve(this.folder)).entries))) return false;
    // If more has come meanwhile, all of it is replayed again next time.
    await this.inTurn(async () => reserve.usedBytes === usedBytes && (await reserve.clear()));
    return true;
  }
}

async function replayFile(found: string, write: Write): Promise<boolean> {
  const path = found.endsWith(SEGMENT) ? found + TAKEN : found;
  if (path !== found) await rename(found, path).catch(ifGone(undefined));
  const content = await readSpoolFile(path);
  if (!content) return true;
  if (!(await write(content.entries))) return false;
  if (content.newer) return true;
  if (content.damaged) {
    log.error(
      { path },
      "A spool file is damaged. What could be read of it is written, and it has been set aside",
    );
    await rename(path, `${path}.rejected`).catch(ifGone(undefined));
  } else {
    await rm(path, { force: true });
  }
  return true;
}
