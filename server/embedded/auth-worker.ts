import { pathToFileURL } from "node:url";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { App } from "@supabase/lite";
import { createLibsqlConnection } from "@supabase/lite/libsql";

export interface AuthCall {
  url: string;
  init: { method: string; headers: [string, string][]; body: string | null };
  replyPort: MessagePort;
}

export interface AuthReply {
  status: number;
  headers: [string, string][];
  body: string | null;
}

const { file, jwtSecret } = workerData as { file: string; jwtSecret: string };

const connection = createLibsqlConnection({ url: pathToFileURL(file).href });
// Another process may use the same file: a second server, a backup or a password reset.
await connection.exec("PRAGMA busy_timeout = 5000");
const app = new App({
  connection,
  auth: { enabled: true, jwt_secret: jwtSecret, enable_signup: true, email: { enable_confirmations: false } },
});
await app.ensureSystemSchema();

async function answer({ url, init, replyPort }: AuthCall): Promise<void> {
  const response = await app.fetch(new Request(url, init));
  const reply: AuthReply = {
    status: response.status,
    headers: [...response.headers],
    body: (await response.text()) || null,
  };
  replyPort.postMessage(reply);
}

// A failure ends the worker, and the main thread reports it.
parentPort?.on("message", (call: AuthCall) => void answer(call));
parentPort?.postMessage("ready");
