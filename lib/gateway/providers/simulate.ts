// A stand-in for an OpenAI-format provider, so that the whole job can be tried with no account.
import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { SIMULATED_JUDGE, SIMULATED_MODELS, type SimulatedModel } from "@/lib/catalog/simulated-models";
import { readChatCall } from "@/lib/formats/translate/chat/read-call";
import { type JsonObject, parseObject } from "@/lib/json/values";
import type { ProviderRequest, ReplyHead } from "./provider-request";
import { lastUserText, simulatedAnswer } from "./simulated/answer";
import { simulatedJudgment } from "./simulated/judge";

/** A word, or a part of a long one. */
const TOKEN = /\s*\S{1,12}/gu;

type SimulatedReply = ReplyHead & { body: Readable };

const json = (statusCode: number, value: unknown): SimulatedReply => ({
  statusCode,
  headers: {},
  body: Readable.from([Buffer.from(JSON.stringify(value))]),
});

const failure = (status: number, type: string, message: string) =>
  json(status, { error: { message, type, param: null, code: null } });

function compose(body: JsonObject, model: SimulatedModel) {
  const call = readChatCall(body);
  const judgment = model.id === SIMULATED_JUDGE ? simulatedJudgment(lastUserText(call)) : null;
  const tokens = (judgment ?? simulatedAnswer(model, call)).match(TOKEN) ?? [];
  const pieces = tokens.slice(0, call.settings.max_tokens);
  const { length } = pieces;
  const inputTokens = Math.ceil(JSON.stringify(body.messages).length / 4);
  return {
    head: {
      id: `chatcmpl-simulated-${randomUUID()}`,
      created: Math.floor(Date.now() / 1000),
      model: body.model,
    },
    pieces,
    finish_reason: length < tokens.length ? "length" : "stop",
    usage: { prompt_tokens: inputTokens, completion_tokens: length, total_tokens: inputTokens + length },
  };
}

async function* streamOf(
  { head, pieces, finish_reason, usage }: ReturnType<typeof compose>,
  model: SimulatedModel,
) {
  const chunk = (rest: object) =>
    Buffer.from(`data: ${JSON.stringify({ ...head, object: "chat.completion.chunk", ...rest })}\n\n`);
  yield chunk({ choices: [{ index: 0, delta: { role: "assistant", content: "" }, finish_reason: null }] });
  for (const content of pieces) {
    yield chunk({ choices: [{ index: 0, delta: { content }, finish_reason: null }] });
    await sleep(model.tokenMs);
  }
  yield chunk({ choices: [{ index: 0, delta: {}, finish_reason }] });
  yield chunk({ choices: [], usage });
  yield Buffer.from("data: [DONE]\n\n");
}

export async function simulate(request: ProviderRequest): Promise<SimulatedReply> {
  const body = parseObject(request.body?.toString() ?? "") ?? {};
  const model = SIMULATED_MODELS.find(({ id }) => id === body.model);
  if (!model)
    return failure(
      404,
      "invalid_request_error",
      `The simulated models are ${SIMULATED_MODELS.map(({ id }) => id).join(", ")}`,
    );

  await sleep(model.firstTokenMs * (0.6 + 0.8 * Math.random()));
  if (Math.random() < (model.rates.error ?? 0)) return failure(500, "server_error", "A simulated failure");
  const answer = compose(body, model);
  if (body.stream === true)
    return { statusCode: 200, headers: {}, body: Readable.from(streamOf(answer, model)) };

  const { head, pieces, finish_reason, usage } = answer;
  await sleep(model.tokenMs * pieces.length);
  const message = { role: "assistant", content: pieces.join(""), refusal: null };
  return json(200, {
    ...head,
    object: "chat.completion",
    choices: [{ index: 0, message, finish_reason, logprobs: null }],
    usage,
  });
}
