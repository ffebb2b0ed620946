// The shapes of call that are timed side by side.
import { bodies, PATHS } from "./calls";

const KB = 1024;
const NAMES = { chat: "Chat", messages: "Messages", responses: "Responses" };
const STREAM = { stream: true };
const AGENT = { isAgent: true, bytes: 100 * KB };

/** `servedBy` names one of the providers in splitlane.ts. A goal is a multiple of that peer's rate. */
function shape(name, { format = "chat", servedBy, metered, connections = 64, goals = {}, ...body } = {}) {
  const own = format === "messages" ? "messages" : "openai";
  const isTranslated = servedBy !== undefined;
  return {
    name,
    format,
    servedBy: servedBy ?? own,
    metered,
    goals,
    isTranslated,
    /** Its gateway translates only from Chat Completions to Messages. */
    portkeyServes: !isTranslated || (format === "chat" && servedBy === "messages"),
    load: { connections, bodyOf: bodies({ format, ...body }), pathOf: () => PATHS[format] },
  };
}

export const MAIN_SHAPES = [
  shape("1 KB, buffered", { goals: { portkey: 6, bare: 0.6 } }),
  shape("The same, with a budget and a rate limit", { metered: true, goals: { portkey: 5 } }),
  shape("1 KB on one connection", { connections: 1, goals: { portkey: 1.1 } }),
  shape("Stream of 50 chunks", { ...STREAM, goals: { portkey: 5, bare: 0.65 } }),
  shape("Agent's call, 100 KB", { ...AGENT, goals: { portkey: 3, bare: 1.1 } }),
  shape("Stream, Chat on Messages", { ...STREAM, servedBy: "messages", goals: { portkey: 4 } }),
  shape("Agent's call, Chat on Messages", { ...AGENT, servedBy: "messages", goals: { portkey: 2 } }),
  shape("Embeddings, 20 vectors", { format: "embeddings", goals: { portkey: 5, bare: 0.7 } }),
];

/** Every other pair of the caller's format and the provider's. */
export const FORMAT_SHAPES = Object.keys(NAMES).flatMap((format) =>
  Object.keys(NAMES)
    .filter((served) => format !== "chat" || served === "responses")
    .flatMap((served) => {
      const pair = served === format ? NAMES[format] : `${NAMES[format]} on ${NAMES[served]}`;
      const formats = { format, servedBy: served === format ? undefined : served };
      return [
        shape(`Stream, ${pair}`, { ...STREAM, ...formats }),
        shape(`Agent's call, ${pair}`, { ...AGENT, ...formats }),
      ];
    }),
);

export const SIZE_SHAPES = [
  ["Agent's call, 10 KB", { ...AGENT, bytes: 10 * KB }],
  ["Agent's call, 1 MB", { ...AGENT, bytes: 1024 * KB, connections: 16 }],
  ["Stream of 2,000 chunks", { ...STREAM, max_tokens: 2000, connections: 16 }],
  ["Agent's call in Japanese, streamed", { ...AGENT, ...STREAM, language: "japanese" }],
].flatMap(([name, body]) => [
  shape(name, { ...body, goals: { portkey: 1 } }),
  shape(`${name}, Chat on Messages`, { ...body, servedBy: "messages", goals: { portkey: 1 } }),
]);
