import { randomUUID } from "node:crypto";
import { link, open, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

export async function flushToDisk(path: string): Promise<void> {
  const handle = await open(path, "r");
  await handle.sync().finally(() => handle.close());
}

/** The file appears whole or not at all, and is on disk when this returns. Fails with EEXIST if it is there. */
export async function createDurably(
  path: string,
  content: string | Uint8Array | AsyncIterable<Uint8Array>,
): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  const handle = await open(draft, "wx", 0o600);
  try {
    await writeFile(handle, content);
    await handle.sync();
    await link(draft, path);
  } finally {
    await handle.close();
    await rm(draft);
  }
  await flushToDisk(dirname(path));
}
