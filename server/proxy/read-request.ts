import { isUtf8 } from "node:buffer";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { GatewayError, invalidRequest } from "@/lib/http/gateway-error";
import { decodeBody } from "@/lib/json/scan";

const MAX_BODY_BYTES = 32 * 1024 * 1024;

const tooLarge = () => new GatewayError("request_too_large", "The body is larger than 32 MB");

/** Some SDKs send both headers, one of them from an environment variable meant for the real provider. */
export function apiKeyOf(headers: IncomingHttpHeaders, prefix: string): string {
  const given = [headers.authorization?.replace(/^bearer\s+/i, ""), headers["x-api-key"]?.toString()];
  const key = given.find((each) => each?.startsWith(prefix));
  if (key) return key;
  const problem = given.some(Boolean)
    ? `This is not a Splitlane key, which starts with ${prefix}`
    : "No API key was sent";
  throw new GatewayError(
    "invalid_api_key",
    `${problem}. Send one as "Authorization: Bearer" or as "x-api-key".`,
  );
}

/** A header's bytes are UTF-8 from curl and Latin-1 from fetch, and both must name the same unit. */
export function assignmentKeyOf(headers: IncomingHttpHeaders): string | null {
  const value = headers["x-nr-assignment-key"]?.toString();
  if (!value) return null;
  const bytes = Buffer.from(value, "latin1");
  return isUtf8(bytes) ? bytes.toString() : value;
}

function awaitBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const cutOff = () => reject(invalidRequest("The body was cut off"));
    if (request.destroyed) return cutOff();
    let chunks: Buffer[] = [];
    let size = 0;
    // Past the limit the rest is read and dropped, so that the caller can still read the refusal.
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_BODY_BYTES) return void chunks.push(chunk);
      if (chunks.length > 0) reject(tooLarge());
      chunks = [];
    });
    request.on("end", () => resolve(Buffer.concat(chunks.splice(0)))).on("error", cutOff);
  });
}

export async function readBody(request: IncomingMessage): Promise<string> {
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) throw tooLarge();
  const encoding = request.headers["content-encoding"];
  if (encoding && encoding !== "identity")
    throw invalidRequest("Compressed bodies are not supported: leave Content-Encoding out");
  // A small body has arrived whole while its key was being checked.
  const arrived = request.complete ? (request.read() as Buffer | null) : null;
  return decodeBody(arrived ?? (await awaitBytes(request)));
}
