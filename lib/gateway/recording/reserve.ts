import { existsSync } from "node:fs";
import { mkdir, open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createDurably } from "@/lib/system/durable-file";
import { ifGone, readLines, type SpoolContent } from "./spool-files";

/** Enough for the rows of about 9,000 open calls. */
const RESERVE_BYTES = 8 * 1024 * 1024;

const pathIn = (folder: string) => join(folder, "reserve");

/** The whole lines that have been written over the zeros. */
async function linesIn(folder: string): Promise<Buffer> {
  const bytes = await readFile(pathIn(folder)).catch(ifGone(Buffer.alloc(0)));
  const zero = bytes.indexOf(0);
  return bytes.subarray(0, bytes.lastIndexOf("\n", zero === -1 ? bytes.length : zero) + 1);
}

export const readReserve = async (folder: string): Promise<SpoolContent> =>
  readLines((await linesIn(folder)).toString());

/**
 * A file of zeros, which can be written over when the disk is full. The embedded database shares its
 * disk with the spool, so without this the rows of the calls that are open at that moment would have
 * nowhere to go. Only the one process that has the embedded database may use it.
 */
export class Reserve {
  private constructor(
    private readonly folder: string,
    public usedBytes: number,
  ) {}

  static async open(folder: string): Promise<Reserve> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    if (!existsSync(pathIn(folder))) await createDurably(pathIn(folder), Buffer.alloc(RESERVE_BYTES));
    return new Reserve(folder, (await linesIn(folder)).length);
  }

  async append(lines: Buffer): Promise<void> {
    // The zero ends what is read, should an earlier write have left something beyond it.
    const bytes = Buffer.concat([lines, Buffer.alloc(1)]);
    await this.overwrite(bytes, this.usedBytes);
    this.usedBytes += lines.length;
  }

  async clear(): Promise<void> {
    await this.overwrite(Buffer.alloc(this.usedBytes), 0);
    this.usedBytes = 0;
  }

  private async overwrite(bytes: Buffer, position: number): Promise<void> {
    const handle = await open(pathIn(this.folder), "r+");
    try {
      const { bytesWritten } = await handle.write(bytes, 0, bytes.length, position);
      if (bytesWritten < bytes.length) throw new Error("The spool's reserve is used up");
      await handle.datasync();
    } finally {
      await handle.close();
    }
  }
}
