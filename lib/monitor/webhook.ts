import { createHmac } from "node:crypto";
import { type Dispatcher, request } from "undici";
import type { JobHandler } from "@/lib/jobs/worker";
import { webhookSecret } from "@/lib/organizations/webhook-secret";
import type { Services } from "@/lib/services/services";
import { codeOf } from "@/lib/system/error-code";

const MAX_ATTEMPTS = 10;
const TIMEOUT_MS = 10_000;

type WebhookServices = Pick<Services, "sql" | "vault" | "clock">;

const TAKE_UP = `
  UPDATE splitlane.notices n SET attempts = $3 FROM splitlane.organizations o
  WHERE o.id = $1 AND n.organization_id = o.id AND n.id = $2 AND n.delivered_at IS NULL
  RETURNING n.payload, o.webhook_url_sealed`;

/** The address is a secret, and the HTTP client's own errors can quote it. This one never does. */
class NotDelivered extends Error {}

async function post(
  url: string,
  body: string,
  secret: string,
  now: Date,
  dispatcher: Dispatcher,
): Promise<void> {
  const timestamp = String(Math.floor(now.getTime() / 1000));
  const signature = createHmac("sha256", secret).update(`${timestamp}.${body}`).digest("hex");
  const headers = {
    "content-type": "application/json",
    "x-splitlane-timestamp": timestamp,
    "x-splitlane-signature": `sha256=${signature}`,
  };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const reply = await request(url, { method: "POST", headers, body, dispatcher, signal }).catch(
    (error: unknown) => {
      throw new NotDelivered(`The webhook did not answer (${codeOf(error) ?? "no reply"})`);
    },
  );
  await reply.body.dump().catch(() => {});
  if (reply.statusCode >= 300) throw new NotDelivered(`The webhook answered ${reply.statusCode}`);
}

/** The job `deliver_notice`. A delivery that fails is tried again after 3 s, 9 s, 27 s and so on. */
export const noticeDelivery = (
  { sql, vault, clock }: WebhookServices,
  dispatcher: Dispatcher,
): JobHandler => ({
  atOnce: 20,
  retryMs: (attempts) => (attempts < MAX_ATTEMPTS ? 1000 * 3 ** attempts : null),
  async run({ orgId, subject: id, attempts }) {
    const [notice] = await sql.query<{ payload: object; webhook_url_sealed: string | null }>(TAKE_UP, [
      orgId,
      id,
      attempts,
    ]);
    if (!orgId || !notice?.webhook_url_sealed) return null;
    const body = JSON.stringify({ id, ...notice.payload });
    await post(
      vault.open(notice.webhook_url_sealed),
      body,
      webhookSecret(vault, orgId),
      clock.now(),
      dispatcher,
    );
    await sql.query("UPDATE splitlane.notices SET delivered_at = $3 WHERE organization_id = $1 AND id = $2", [
      orgId,
      id,
      clock.now(),
    ]);
    return null;
  },
});
