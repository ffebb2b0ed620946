import type { Variant } from "@/lib/ab-tests/schema";
import type { Provider } from "@/lib/db/generated/client";
import type { Sql } from "@/lib/db/sql";
import { recordFeedback } from "@/lib/feedback/record";
import { createOutboundAgent } from "@/lib/network/outbound";
import { requestIdAt } from "@/lib/requests/ids";
import type { Vault } from "@/lib/secrets/vault";
import { Admission } from "./admission";
import { Callers } from "./callers";
import type { Caller, Prompt } from "./config";
import { chat } from "./formats/chat";
import type { WireFormat } from "./formats/wire-format";
import { providerRoute, routedVariant } from "./load-config";
import { type PlacedCall, serve, type Services } from "./pipeline";
import { type Placed, Placer } from "./placer";
import { type Asked, readAsked } from "./planning/asked";
import { planCall } from "./planning/plan";
import type { CallerLine } from "./providers/caller-line";
import { listProviderModels } from "./providers/list-models";
import type { Entry } from "./recording/entry";
import { exclusionCounter } from "./recording/exclusions";
import { Recorder } from "./recording/recorder";
import { Spool } from "./recording/spool";
import { errorReply } from "./reply";
import type { Placement } from "./selection/select";

interface GatewayOptions {
  /** For the statements that every call waits on. */
  callSql: Sql;
  /** For those that may wait on the totals. */
  sql: Sql;
  vault: Vault;
  spoolFolder: string;
}

export interface IncomingCall extends Pick<PlacedCall, "id" | "at" | "caller" | "line" | "passed"> {
  format: WireFormat;
  text: string;
  assignmentKey: string | null;
}

/** A buffered Chat Completions call from the playground. */
interface Rehearsal {
  keyHash: string;
  text: string;
  assignmentKey: string | null;
  chosen: { testId: string; variant: Variant; prompt: Prompt | null } | null;
}

interface Rehearsed {
  requestId: string;
  status: number;
  body: string;
  placement: Placement | null;
  row: Entry["row"] | null;
}

function placeOn(
  { testId, variant: stored, prompt }: NonNullable<Rehearsal["chosen"]>,
  caller: Caller,
  asked: Asked,
): Placed {
  const variant = routedVariant(stored, prompt);
  const placement = { kind: "test" as const, testId, variant, control: variant, unit: null };
  return { placement, plan: planCall(asked, caller.config, placement) };
}

const lineThatStays = (): CallerLine => ({
  left: false,
  onLeave: null,
  begin() {},
  write: () => true,
  whenReady() {},
});

export type Gateway = ReturnType<typeof createGateway>;

export function createGateway({ callSql, sql, vault, spoolFolder }: GatewayOptions) {
  const services: Services = {
    agent: createOutboundAgent(),
    admission: new Admission(callSql),
    recorder: new Recorder(callSql, new Spool(spoolFolder)),
    countExclusion: exclusionCounter(callSql),
  };
  const callers = new Callers(callSql, vault);
  const placer = new Placer(sql, services.countExclusion);

  return {
    authenticate: (keyHash: string) => callers.authenticate(keyHash),

    async call({ id, at, caller, line, passed, format, text, assignmentKey }: IncomingCall) {
      const asked = readAsked(format, text);
      const { placement, plan } = await placer.place({
        requestId: id,
        caller,
        asked,
        assignmentKey,
        counted: true,
      });
      return await serve(services, {
        id,
        at,
        caller,
        asked,
        line,
        passed,
        placement,
        plan,
        playground: false,
      });
    },

    /** Billed and logged like any call, but it adds no result to a test. */
    async rehearse({ keyHash, text, assignmentKey, chosen }: Rehearsal): Promise<Rehearsed> {
      const at = new Date();
      const id = requestIdAt(at);
      try {
        const caller = await callers.authenticate(keyHash);
        const asked = readAsked(chat, text);
        const placed = chosen
          ? placeOn(chosen, caller, asked)
          : await placer.place({ requestId: id, caller, asked, assignmentKey, counted: false });
        const passed = { headers: {}, query: "" };
        const { reply, row } = await serve(services, {
          ...placed,
          id,
          at,
          caller,
          asked,
          line: lineThatStays(),
          passed,
          playground: true,
        });
        return {
          requestId: id,
          status: reply.status,
          body: reply.body.toString(),
          placement: placed.placement,
          row,
        };
      } catch (error) {
        const { status, body } = errorReply(error, "openai", id);
        return { requestId: id, status, body: body.toString(), placement: null, row: null };
      }
    },

    feedback: (caller: Caller, text: string) => recordFeedback(sql, caller, text),

    listProviderModels: (provider: Provider) =>
      listProviderModels(services.agent, providerRoute(provider, vault)),

    /** Spooled calls are settled before their holds can be let go as expired. */
    async tend(): Promise<void> {
      await services.recorder.replaySpool();
      await services.admission.tend();
    },

    close: () => services.agent.destroy(),
  };
}
