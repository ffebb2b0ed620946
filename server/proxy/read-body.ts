import type { IncomingMessage } from "node:http";
import { finished } from "node:stream/promises";
import { SMALL_BODY_BYTES } from "@/lib/gateway/planning/call-request";
import { badRequest, callerLeft } from "@/lib/gateway/refusals/named-refusal";
import { GatewayError, tryAgainShortly } from "@/lib/http/gateway-error";
import type { MemoryClaim } from "@/lib/system/memory-budget";
import { sumOf } from "@/lib/values/sum-of";
import { LARGE_BODY_BYTES, turnToParse } from "./large-bodies";

const MAX_BODY_BYTES = 32 * 1024 * 1024;
const STALLED_MS = 30_000;

/** The most that a body takes until it is sent: its text and a few copies, and its values, of which there can be a million. */
const memoryToRead = (bytes: number) => 7 * bytes + Math.min(22 * bytes, 64 * 1024 * 1024);

/** Once it is sent, there are its own bytes and, for a while, those on their way out. */
export const memoryOnceSent = (bytes: number): number => 2 * bytes;

const tooLarge = () => new GatewayError("request_too_large", "The body is larger than 32 MB");
const noMemory = () => tryAgainShortly("The gateway has no memory free for a body of this size.");
const cutOff = () => badRequest("The body was cut off");

/** Many clients read nothing until they have sent everything, so the rest is read and dropped before the refusal. */
async function refuseForNow(request: IncomingMessage, size: number): Promise<never> {
  await new Promise<void>((resolve) => {
    request.on("data", (chunk: Buffer) => void ((size += chunk.length) > MAX_BODY_BYTES && resolve()));
    finished(request.resume()).then(resolve, () => resolve());
  });
  if (size > MAX_BODY_BYTES) throw tooLarge();
  throw noMemory();
}

/** Reads until the end, or until there are more than `maxBytes`. Says whether it reached the end. */
function readInto(chunks: Buffer[], request: IncomingMessage, maxBytes: number): Promise<boolean> {
  let size = sumOf(chunks, ({ length }) => length);
  return new Promise((resolve, reject) => {
    if (request.readableEnded) return resolve(true);
    if (request.destroyed) return reject(cutOff());
    const onData = (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= maxBytes) return;
      request.pause().off("data", onData);
      resolve(false);
    };
    request
      .on("data", onData)
      .once("end", () => resolve(true))
      .once("error", () => reject(cutOff()))
      .resume();
  });
}

async function claimToParse(memory: MemoryClaim, size: number): Promise<void> {
  if (!(await memory.resize(memoryToRead(size)))) throw noMemory();
}

/** The turn comes before the claim, so that a body takes only its own size while it waits. */
async function claimInTurn(request: IncomingMessage, memory: MemoryClaim, size: number): Promise<void> {
  // A body that did not say how long it is has been given more room than it needs.
  await memory.resize(size, "upload");
  const turn = await turnToParse(size);
  if (request.socket.destroyed) throw callerLeft();
  await claimToParse(memory, size);
  if (turn.isOver) await turnToParse(size);
}

/** Claims memory for a body's bytes, reads them, and then claims what working on them can take. */
export async function readBody(request: IncomingMessage, memory: MemoryClaim): Promise<Buffer> {
  const declared = Number(request.headers["content-length"] ?? 0);
  if (declared > MAX_BODY_BYTES) throw tooLarge();
  const encoding = request.headers["content-encoding"];
  if (encoding && encoding !== "identity")
    throw badRequest("Compressed bodies are not supported: leave Content-Encoding out");
  // A small body has arrived whole while its key was being checked.
  if (request.complete && request.readableLength <= SMALL_BODY_BYTES)
    return (request.read() as Buffer | null) ?? Buffer.alloc(0);

  const chunks: Buffer[] = [];
  // A body that does not say how long it is gets room in steps.
  for (let room = Math.max(declared, SMALL_BODY_BYTES); ; room = Math.min(4 * room, MAX_BODY_BYTES)) {
    if (room > SMALL_BODY_BYTES && !(await memory.resize(room, "upload"))) {
      memory.shrink(0);
      return refuseForNow(
        request,
        sumOf(chunks.splice(0), ({ length }) => length),
      );
    }
    // An upload that has stopped must not keep its memory.
    request.setTimeout(STALLED_MS);
    if (await readInto(chunks, request, room).finally(() => request.socket.setTimeout(0))) break;
    if (room === MAX_BODY_BYTES) {
      chunks.length = 0;
      request.resume();
      throw tooLarge();
    }
  }
  const size = sumOf(chunks, ({ length }) => length);
  if (size > LARGE_BODY_BYTES) await claimInTurn(request, memory, size);
  else if (size > SMALL_BODY_BYTES) await claimToParse(memory, size);
  return Buffer.concat(chunks.splice(0));
}
