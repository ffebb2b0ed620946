// One connection of the load. It shares two cores with what it measures, so it does as little as it can:
// an HTTP library would take as much of the machine for each call as the bare proxy does.
import { connect } from "node:net";

const MARKER = "THE END";
const LAST_CHUNK = "\r\n0\r\n\r\n";
const CHUNK_HEAD = /\r\n[\da-f]+\r\n/gi;
/** The marker is in a reply's last words, and may be cut in two by the end of a read. */
const TAIL_BYTES = 4096;
const readBuffer = Buffer.alloc(1024 * 1024);

export class Connection {
  #socket;
  #reply = null;

  constructor(url) {
    const { hostname, port } = new URL(url);
    const onread = { buffer: readBuffer, callback: (size) => this.#take(readBuffer.subarray(0, size)) };
    this.#socket = connect({ host: hostname, port: Number(port), noDelay: true, onread })
      .on("error", (error) => this.#reply?.fail(error))
      .on("close", () => this.#reply?.fail(new Error("The connection was closed before the reply's end")));
  }

  /** Resolves once the whole answer is in. Failures are fast, so anything else ends the benchmark. */
  post(path, headers, body) {
    let head = `POST ${path} HTTP/1.1\r\nhost: bench\r\ncontent-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}\r\n`;
    for (const name in headers) head += `${name}: ${headers[name]}\r\n`;
    return new Promise((done, fail) => {
      this.#reply = { done, fail, head: null, bytesLeft: 0, tail: "", isAnswer: false };
      this.#socket.write(
        Buffer.concat([Buffer.from(`${head}\r\n`), typeof body === "string" ? Buffer.from(body) : body]),
        (error) => error && fail(error),
      );
    });
  }

  close() {
    this.#socket.destroy();
  }

  #take(bytes) {
    const reply = this.#reply;
    if (reply.head === null) {
      const end = bytes.indexOf("\r\n\r\n") + 4;
      reply.head = bytes.toString("latin1", 0, end);
      reply.bytesLeft = end + Number(/content-length: (\d+)/i.exec(reply.head)?.[1] ?? Infinity);
    }
    reply.bytesLeft -= bytes.length;
    reply.isAnswer ||= bytes.lastIndexOf(MARKER) !== -1;
    reply.tail =
      reply.tail.slice(-TAIL_BYTES) + bytes.toString("latin1", Math.max(0, bytes.length - TAIL_BYTES));
    if (reply.bytesLeft > 0 && !reply.tail.endsWith(LAST_CHUNK)) return;
    this.#reply = null;
    const isAnswer = reply.isAnswer || reply.tail.replace(CHUNK_HEAD, "").includes(MARKER);
    if (reply.head.startsWith("HTTP/1.1 200") && isAnswer) reply.done();
    else
      reply.fail(
        new Error(`The reply was no answer: ${reply.head.split("\r")[0]} ${reply.tail.slice(-300)}`),
      );
  }
}
