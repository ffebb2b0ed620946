import { setTimeout as sleep } from "node:timers/promises";
import { isBadData } from "@/lib/db/errors";
import type { Sql } from "@/lib/db/sql";
import { log } from "@/lib/log";
import { Batcher } from "../batcher";
import type { Entry } from "./entry";
import type { Spool } from "./spool";
import { writeEntries } from "./write-entries";

const COMMIT_WAIT_MS = 2000;
const RETRY_MS = 100;

interface Waiting {
  entry: Entry;
  deadline: number;
}

function within(ms: number, work: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("The commit took too long")), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** The group commit: the calls that are waiting share one statement and one flush. */
export class Recorder {
  private readonly batcher = new Batcher<Waiting, undefined>(async (waiting) => {
    await this.commitOrSpool(
      waiting.map(({ entry }) => entry),
      waiting[0]?.deadline ?? 0,
    );
    return [];
  });

  constructor(
    private readonly sql: Sql,
    private readonly spool: Spool,
  ) {}

  /** Resolves once the entry is on disk: in the database or, failing that, in the spool. Never rejects. */
  record(entry: Entry): Promise<void> {
    return this.batcher.submit({ entry, deadline: performance.now() + COMMIT_WAIT_MS });
  }

  replaySpool(): Promise<void> {
    return this.spool.replay((entries) => this.commit(entries));
  }

  private async commitOrSpool(entries: Entry[], deadline: number): Promise<void> {
    for (;;) {
      try {
        return await within(Math.max(deadline - performance.now(), RETRY_MS), this.commit(entries));
      } catch (err) {
        if (performance.now() + RETRY_MS < deadline) {
          await sleep(RETRY_MS);
          continue;
        }
        log.warn(
          { err, calls: entries.length },
          "The database did not take these calls, so they go to the spool",
        );
        return this.spool.keep(entries);
      }
    }
  }

  /** If the database refuses the data, each entry goes alone, so that one bad row costs only itself. */
  private async commit(entries: Entry[]): Promise<void> {
    try {
      await writeEntries(this.sql, entries);
    } catch (err) {
      if (!isBadData(err)) throw err;
      if (entries.length > 1) {
        for (const entry of entries) await this.commit([entry]);
        return;
      }
      log.error(
        { err, requestId: entries[0]?.row.id },
        "The database refused a call's row. It is kept in the spool folder",
      );
      await this.spool.keep(entries, "rejected");
    }
  }
}
