import { setTimeout as sleep } from "node:timers/promises";
import { Batcher } from "@/lib/db/batcher";
import { isBadData, isLockTimeout } from "@/lib/db/errors";
import { OrganizationBatcher } from "@/lib/db/organization-batcher";
import type { Sql } from "@/lib/db/sql";
import { log } from "@/lib/system/log";
import { groupBy } from "@/lib/values/group-by";
import type { Entry } from "./entry";
import type { Spool } from "./spool";
import { writeEntries } from "./write-entries";

const COMMIT_WAIT_MS = 2000;
const LEAST_WAIT_MS = 500;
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

/** Only a metered call needs its organization's account, and the lock on it. */
const accountOf = ({ row, settlement }: Entry) => (settlement ? row.organization_id : null);

/** The group commit: the calls that are waiting share one statement and one flush. */
export class Recorder {
  private readonly commits = new OrganizationBatcher<Waiting, undefined>(async (waiting) => {
    await this.commitBy(
      waiting[0]?.deadline ?? 0,
      waiting.map(({ entry }) => entry),
    );
    return [];
  });

  private readonly spooling = new Batcher<{ entry: Entry; err: unknown }, undefined>(async (failed) => {
    log.warn(
      { err: failed[0]?.err, calls: failed.length },
      "The database did not take these calls, so they go to the spool",
    );
    await this.spool.keep(failed.map(({ entry }) => entry));
    return [];
  });

  constructor(
    private readonly sql: Sql,
    private readonly spool: Spool,
  ) {}

  /** Resolves once the entry is on disk: in the database or, failing that, in the spool. Never rejects. */
  record(entry: Entry): Promise<void> {
    return this.commits
      .submit(accountOf(entry), { entry, deadline: performance.now() + COMMIT_WAIT_MS })
      .catch((err: unknown) => this.spooling.submit({ entry, err }));
  }

  /** What belongs to an organization whose account is locked stays in the spool, and holds up no other. */
  replaySpool(): Promise<void> {
    const locked = new Set<string | null>();
    return this.spool.replay(async (entries) => {
      const byAccount = groupBy(entries, accountOf);
      for (const [account, own] of byAccount) {
        if (locked.has(account)) continue;
        await this.commit(own).catch((error: unknown) => {
          if (!isLockTimeout(error)) throw error;
          locked.add(account);
        });
      }
      return ![...byAccount.keys()].some((account) => locked.has(account));
    });
  }

  private async commitBy(deadline: number, entries: Entry[]): Promise<void> {
    for (;;) {
      try {
        return await within(Math.max(deadline - performance.now(), LEAST_WAIT_MS), this.commit(entries));
      } catch (error) {
        if (isLockTimeout(error) || performance.now() + RETRY_MS > deadline) throw error;
        await sleep(RETRY_MS);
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
