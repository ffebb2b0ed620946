import { createHmac } from "node:crypto";
import { type Dispatcher, request } from "undici";
import { codeOf } from "@/lib/error-code";
import { log } from "@/lib/log";
import { webhookSecret } from "@/lib/organizations/organizations";
import { runtime } from "@/lib/runtime";

const MAX_ATTEMPTS = 10;
const TIMEOUT_MS = 10_000;

interface Due {
  id: string;
  organization_id: string;
  payload: object;
  attempts: number;
  webhook_url_sealed: string | null;
}

// Claiming a notice moves it past the time that a delivery can take, so no other process sends it too.
const CLAIM = `
  UPDATE splitlane.notices n SET attempts = attempts + 1, send_at = now() + interval '1 minute'
  FROM splitlane.organizations o
  WHERE o.id = n.organization_id AND n.id IN (
    SELECT id FROM splitlane.notices WHERE send_at <= now() ORDER BY send_at LIMIT 20 FOR UPDATE SKIP LOCKED
  )
  RETURNING n.id, n.organization_id, n.payload, n.attempts, o.webhook_url_sealed`;

async function post(url: string, notice: Due, dispatcher: Dispatcher): Promise<boolean> {
  const body = JSON.stringify({ id: notice.id, ...notice.payload });
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", webhookSecret(notice.organization_id))
    .update(`${timestamp}.${body}`)
    .digest("hex");
  const headers = {
    "content-type": "application/json",
    "x-splitlane-timestamp": timestamp,
    "x-splitlane-signature": `sha256=${signature}`,
  };
  // The address is a secret, and an error's message can quote it.
  const failure = await request(url, {
    method: "POST",
    headers,
    body,
    dispatcher,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).then(
    async (reply) => {
      await reply.body.dump().catch(() => {});
      return reply.statusCode < 300 ? null : `status ${reply.statusCode}`;
    },
    (error: unknown) => codeOf(error) ?? "no answer",
  );
  if (failure)
    log.warn({ noticeId: notice.id, attempts: notice.attempts, failure }, "A webhook was not delivered");
  return failure === null;
}

async function deliver(notice: Due, dispatcher: Dispatcher): Promise<void> {
  const { prisma, vault } = runtime();
  const { id, organization_id, attempts, webhook_url_sealed: sealed } = notice;
  const delivered = sealed !== null && (await post(vault.open(sealed), notice, dispatcher));
  const retry = sealed !== null && !delivered && attempts < MAX_ATTEMPTS;
  await prisma.notice.updateMany({
    where: { id, organization_id },
    data: {
      delivered_at: delivered ? new Date() : null,
      send_at: retry ? new Date(Date.now() + 1000 * 3 ** attempts) : null,
    },
  });
}

/** Sends the notices that are due. A failed one is tried again after 3 s, 9 s, 27 s and so on. */
export async function deliverNotices(dispatcher: Dispatcher): Promise<void> {
  const due = await runtime().sql.query<Due>(CLAIM);
  await Promise.all(due.map((notice) => deliver(notice, dispatcher)));
}
