import { once } from "node:events";
import { join } from "node:path";
import { MessageChannel } from "node:worker_threads";
import type { AuthService } from "@/lib/auth/supabase";
import { storedSecret } from "../data-folder";
import type { AuthCall, AuthReply } from "./auth-worker";
import { startWorker } from "./start-worker";

export const authFile = (dataDir: string): string => join(dataDir, "auth.db");

/**
 * Supabase Lite in a worker thread, where hashing a password delays no call. It listens on no port:
 * the only way in is the `fetch` that this returns.
 */
export async function startEmbeddedAuth(dataDir: string): Promise<AuthService> {
  const worker = await startWorker("auth-worker", {
    file: authFile(dataDir),
    jwtSecret: await storedSecret(dataDir, "auth-secret"),
  });
  return {
    url: "http://auth.invalid",
    anonKey: "embedded",
    async fetch(input, init) {
      const request = new Request(input, init);
      const { port1, port2: replyPort } = new MessageChannel();
      const call: AuthCall = {
        url: request.url,
        init: { method: request.method, headers: [...request.headers], body: (await request.text()) || null },
        replyPort,
      };
      worker.postMessage(call, [replyPort]);
      const [reply] = (await once(port1, "message")) as [AuthReply];
      port1.close();
      return new Response(reply.body, reply);
    },
  };
}
