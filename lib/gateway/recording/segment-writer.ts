import { existsSync } from "node:fs";
import { type FileHandle, mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { v7 as uuidv7 } from "uuid";
import { flushToDisk } from "@/lib/system/durable-file";
import { SEGMENT } from "./spool-files";

/** About 1,200 entries, which a replay reads at once. */
const SEGMENT_BYTES = 1024 * 1024;

/**
 * Appends to this process's newest segment. Any process may take a segment away at any time, by renaming
 * it. Lines that may have come too late for that are written again in a new one, since a repeat does no harm.
 */
export class SegmentWriter {
  private segment: { path: string; handle: FileHandle; size: number } | null = null;

  constructor(private readonly folder: string) {}

  /** The lines are on disk when this returns. Call it once at a time. */
  async append(lines: Buffer): Promise<void> {
    const segment = (this.segment ??= await this.begin());
    let wasTaken;
    try {
      await segment.handle.appendFile(lines);
      // Whoever takes it after this look will read these lines.
      wasTaken = !existsSync(segment.path);
      await segment.handle.datasync();
      if (segment.size === 0) await flushToDisk(this.folder);
    } catch (error) {
      // It may end in half a line now, so nothing more can follow.
      await this.end();
      throw error;
    }
    segment.size += lines.length;
    if (wasTaken || segment.size >= SEGMENT_BYTES) await this.end();
    if (wasTaken) await this.append(lines);
  }

  async end(): Promise<void> {
    const handle = this.segment?.handle;
    this.segment = null;
    await handle?.close().catch(() => {});
  }

  private async begin() {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const path = join(this.folder, uuidv7() + SEGMENT);
    return { path, handle: await open(path, "ax", 0o600), size: 0 };
  }
}
