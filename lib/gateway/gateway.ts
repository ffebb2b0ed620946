import { requestIdAt } from "@/lib/call-rows/ids";
import type { Purpose } from "@/lib/call-rows/schema";
import type { Provider } from "@/lib/db/generated/client";
import type { Sql } from "@/lib/db/sql";
import { chat } from "@/lib/formats/chat";
import { createOutboundAgent } from "@/lib/network/outbound";
import type { Vault } from "@/lib/secrets/vault";
import type { Clock } from "@/lib/system/clock";
import { Admission } from "./admission/admission";
import type { CallEnded, CallObserver } from "./call";
import { Callers } from "./callers/callers";
import type { Caller } from "./callers/config";
import { providerRoute } from "./callers/load-config";
import { type PipelineParts, serve } from "./pipeline";
import { type CallRequest, readRequest } from "./planning/call-request";
import { listProviderModels } from "./providers/list-models";
import type { ReplySink } from "./providers/reply-sink";
import { exclusionCounter } from "./recording/exclusions";
import { logCall } from "./recording/log-call";
import { Recorder } from "./recording/recorder";
import { Spool } from "./recording/spool";
import { errorReply, type Reply, replyFor } from "./reply";
import { type NamedVariant, placeOnVariant, Placer } from "./selection/placer";

interface GatewayOptions {
  /** For the statements that calls wait on. */
  sql: Sql;
  vault: Vault;
  clock: Clock;
  spoolFolder: string;
  observers: CallObserver[];
}

/** A buffered Chat Completions call that Splitlane makes itself, with one of an organization's keys. */
interface OwnCall {
  purpose: Exclude<Purpose, "traffic">;
  keyHash: string;
  text: string;
  assignmentKey: string | null;
  /** Null to select as for any call. */
  variant: NamedVariant | null;
}

export type Gateway = ReturnType<typeof createGateway>;

export function createGateway({ sql, vault, clock, spoolFolder, observers }: GatewayOptions) {
  const parts: PipelineParts = {
    agent: createOutboundAgent(),
    admission: new Admission(sql, clock),
    recorder: new Recorder(sql, new Spool(spoolFolder)),
    countExclusion: exclusionCounter(sql),
    observers: [logCall, ...observers],
  };
  const callers = new Callers(sql, vault);
  const placer = new Placer(sql, parts.countExclusion);

  return {
    authenticate: (keyHash: string) => callers.authenticate(keyHash),

    /** Serves an application's call. Throws a refusal. */
    async call(caller: Caller, request: CallRequest, sink: ReplySink): Promise<Reply> {
      const { placement, plan } = await placer.place(caller, request, "traffic");
      return replyFor(await serve(parts, { purpose: "traffic", caller, placement, plan }, sink));
    },

    /** Billed and logged like any call. A refusal comes back as a reply, with no `ended`. */
    async ownCall({
      purpose,
      keyHash,
      text,
      assignmentKey,
      variant,
    }: OwnCall): Promise<{ id: string; reply: Reply; ended: CallEnded | null }> {
      const at = clock.now();
      const id = requestIdAt(at);
      try {
        const caller = await callers.authenticate(keyHash);
        const request = readRequest(
          { id, at, assignmentKey, forwarded: { headers: {}, query: "" } },
          chat,
          text,
        );
        const { placement, plan } = variant
          ? placeOnVariant(caller, request, variant)
          : await placer.place(caller, request, purpose);
        const ended = await serve(parts, { purpose, caller, placement, plan }, null);
        return { id, reply: replyFor(ended), ended };
      } catch (error) {
        return { id, reply: errorReply(error, "openai", id), ended: null };
      }
    },

    listProviderModels: (provider: Provider) =>
      listProviderModels(parts.agent, providerRoute(provider, vault)),

    renewHolds: () => parts.admission.renewHolds(),

    /** Finishes what a crash or an outage left. Spooled calls are settled before their holds can be let go as expired. */
    async recover(): Promise<void> {
      await parts.recorder.replaySpool();
      await parts.admission.releaseExpiredHolds();
    },

    close: () => parts.agent.destroy(),
  };
}
