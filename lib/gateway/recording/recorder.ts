import { Batcher } from "@/lib/db/batcher";
import { isLoggedOnce } from "@/lib/db/breaker";
import { isBadData, isOrganizationLocked } from "@/lib/db/errors";
import { OrganizationBatcher } from "@/lib/db/organization-batcher";
import type { Sql } from "@/lib/db/sql";
import { log } from "@/lib/system/log";
import { groupBy } from "@/lib/values/group-by";
import type { Entry } from "./entry";
import { Spool } from "./spool";
import { writeEntries } from "./write-entries";

const REPLAY_PAGE = 500;

/** Only a metered call needs its organization's account, and the lock on it. */
const accountOf = ({ row, settlement }: Entry) => (settlement ? row.organization_id : null);

/** The group commit: the calls that are waiting share one statement and one flush. */
export class Recorder {
  private readonly commits = new OrganizationBatcher<Entry, "committed">(async (entries) => {
    await this.commit(entries);
    return entries.map(() => "committed");
  });

  private readonly spooling = new Batcher<Entry, "spooled">(async (entries) => {
    await this.spool.keep(entries);
    return entries.map(() => "spooled");
  });

  /** Calls on their way into the spool. */
  private lastSpooled: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly sql: Sql,
    private readonly spool: Spool,
  ) {}

  /** Resolves once the entry is on disk: in the database or, failing that, in the spool. Never rejects. */
  record(entry: Entry): Promise<"committed" | "spooled"> {
    return this.commits.submit(accountOf(entry), entry).catch((err: unknown) => {
      if (!isLoggedOnce(err)) log.warn({ err, requestId: entry.row.id }, "A call's row goes to the spool");
      const spooled = this.spooling.submit(entry);
      this.lastSpooled = spooled;
      return spooled;
    });
  }

  /** Says whether the spool is empty. What belongs to an organization whose account is locked stays, and holds up no other. */
  async replaySpool(): Promise<boolean> {
    await this.lastSpooled;
    const locked = new Set<string | null>();
    return this.spool.replay(async (entries) => {
      const byAccount = groupBy(entries, accountOf);
      for (const [account, own] of byAccount) {
        if (locked.has(account)) continue;
        await this.commitInPages(own).catch((error: unknown) => {
          if (!isOrganizationLocked(error)) throw error;
          locked.add(account);
        });
      }
      return ![...byAccount.keys()].some((account) => locked.has(account));
    });
  }

  /** Live calls wait for the same account, so a statement must stay short. */
  private async commitInPages(entries: Entry[]): Promise<void> {
    for (let at = 0; at < entries.length; at += REPLAY_PAGE)
      await this.commit(entries.slice(at, at + REPLAY_PAGE));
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
      await this.spool.setAside(entries);
    }
  }
}
