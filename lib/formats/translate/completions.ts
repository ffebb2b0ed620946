// Completions is only ever the caller's format: its prompt goes to a chat model as one user message.
import { type JsonObject, objectOf } from "@/lib/json/values";
import type { StreamEvent } from "../translation";
import type { Usage } from "../usage";
import { CallReader, fieldRules } from "./call-reader";
import { readSampling } from "./chat/read-call";
import { chatUsage, choicesHeading, Chunks, FINISH_REASONS } from "./chat/write-reply";
import { type NeutralCall, textPart } from "./neutral-call";
import { type Block, type NeutralReply, type ReplyWriter, textOf } from "./neutral-reply";

const DEFAULT_MAX_TOKENS = 16;

const FIELDS = fieldRules(
  [
    "prompt",
    "stream_options",
    "max_tokens",
    "temperature",
    "top_p",
    "top_k",
    "seed",
    "stop",
    "frequency_penalty",
    "presence_penalty",
    "user",
  ],
  {
    n: { kind: "format", unless: [1] },
    best_of: { kind: "format", unless: [1] },
    echo: { kind: "format", unless: [false] },
    suffix: { kind: "format", unless: [""] },
    logprobs: "format",
    logit_bias: { kind: "hint", unless: [{}] },
  },
);

export function readCompletionsCall(body: JsonObject): NeutralCall {
  const reader = new CallReader();
  const { call } = reader;
  reader.checkFields(body, FIELDS);
  const prompts: unknown[] = Array.isArray(body.prompt) ? body.prompt : [body.prompt];
  const [prompt] = prompts;
  if (prompts.length !== 1 || typeof prompt !== "string") reader.note("format", "prompt");
  reader.addTurn("user", typeof prompt === "string" ? [textPart(prompt)] : []);
  call.settings = {
    ...readSampling(reader, body),
    max_tokens: reader.limit(body.max_tokens, "max_tokens") ?? DEFAULT_MAX_TOKENS,
  };
  call.wishes.reasoning = "none";
  call.wishes.usageChunk = objectOf(body.stream_options).include_usage === true;
  return reader.finish();
}

export class CompletionsReplyWriter implements ReplyWriter {
  private chunks: Chunks | undefined;

  constructor(private readonly reply: NeutralReply) {}

  whole(usage: Usage | null): JsonObject {
    const { blocks, stop } = this.reply;
    const text = textOf(blocks, "text") + textOf(blocks, "refusal");
    return {
      ...choicesHeading(this.reply, "text_completion"),
      choices: [{ index: 0, text, logprobs: null, finish_reason: FINISH_REASONS[stop] }],
      usage: chatUsage(usage),
    };
  }

  begin = (): StreamEvent[] => [];
  open = (): StreamEvent[] => [];
  add = (_block: Block, _index: number, text: string): StreamEvent[] => [this.stream.of("text", text)];
  close = (): StreamEvent[] => [];

  end = (usage: Usage | null): StreamEvent[] => [
    this.stream.of("text", "", FINISH_REASONS[this.reply.stop]),
    ...this.stream.closing(usage),
  ];

  private get stream(): Chunks {
    const { reply } = this;
    return (this.chunks ??= new Chunks(
      choicesHeading(reply, "text_completion"),
      reply.context.wishes.usageChunk,
    ));
  }
}
