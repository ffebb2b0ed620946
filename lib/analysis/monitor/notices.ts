import type { TestRow } from "@/lib/ab-tests/rows";
import type { Transaction } from "@/lib/db/changes";
import { runtime } from "@/lib/runtime";

export interface Notice {
  event: "test.paused" | "test.outage" | "rollout.outage" | "test.streams_refused" | "test.verdict";
  /** What makes it a different notice from others of its event. */
  about?: string[];
  text: string;
  details?: Record<string, string | number | null>;
}

/** Slack reads these three as markup, with which a test's name could mention a whole channel. */
const escapeForSlack = (text: string) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

const reasonOf = ({ event, about = [] }: Notice) => [event, ...about].join(":");

export const wasNoted = async (db: Transaction, test: TestRow, notice: Notice): Promise<boolean> =>
  (await db.notice.count({
    where: { organization_id: test.organization_id, test_id: test.id, reason: reasonOf(notice) },
  })) > 0;

/** Queues a notice for the webhook, once. Says whether this was the first time. */
export async function note(db: Transaction, test: TestRow, notice: Notice): Promise<boolean> {
  const url = `${runtime().appUrl}/prompts/ab-tests/${test.id}`;
  const now = new Date();
  const payload = {
    event: notice.event,
    text: `${escapeForSlack(`${test.name}: ${notice.text}`)} ${url}`,
    organization_id: test.organization_id,
    test_id: test.id,
    test_name: test.name,
    url,
    created_at: now.toISOString(),
    ...notice.details,
  };
  const data = {
    organization_id: test.organization_id,
    test_id: test.id,
    reason: reasonOf(notice),
    payload,
    send_at: now,
  };
  return (await db.notice.createMany({ data, skipDuplicates: true })).count > 0;
}
