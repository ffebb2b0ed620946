import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "@/server/package-root";
import { startNode } from "./processes";
import { PATHS } from "./traffic/calls";

const PORTKEY = packagePath(".cache/portkey");
const PORTKEY_SERVER = join(PORTKEY, "node_modules/@portkey-ai/gateway/build/start-server.js");

function installPortkey() {
  mkdirSync(PORTKEY, { recursive: true });
  // Later versions of this dependency make Portkey answer 500 to every stream.
  const manifest = {
    private: true,
    dependencies: { "@portkey-ai/gateway": "1.15.2" },
    overrides: { "@hono/node-server": "1.14.1" },
  };
  writeFileSync(join(PORTKEY, "package.json"), JSON.stringify(manifest));
  execFileSync("npm", ["install", "--prefix", PORTKEY, "--ignore-scripts", "--no-audit"], {
    cwd: PORTKEY,
    stdio: ["ignore", 2, 2],
  });
}

// A target has a name, a url, the processes whose time counts, and the headers of its nth call.
const plain = (name, server) => ({
  name,
  ...server,
  pids: [server.pid],
  headersOf: () => ({ authorization: "Bearer key" }),
});

export const startProvider = async () =>
  plain("Direct", await startNode((port) => [packagePath("bench/mock-provider.mjs"), port]));

export const startBareProxy = async (provider) =>
  plain("Bare proxy", await startNode((port) => [packagePath("bench/bare-proxy.mjs"), port, provider.url]));

export async function startPortkey(provider) {
  if (!existsSync(PORTKEY_SERVER)) installPortkey();
  const server = await startNode((port) => [
    "--import",
    packagePath("bench/loopback-only.mjs"),
    PORTKEY_SERVER,
    `--port=${port}`,
    "--headless",
  ]);
  const headersFor = (kind) => ({
    authorization: "Bearer key",
    "x-portkey-provider": kind,
    "x-portkey-custom-host": `${provider.url}/v1`,
  });
  return {
    ...plain("Portkey", server),
    /** It is slow for some seconds after a pause. */
    warmUp: 5,
    headersOf: (_index, path) => headersFor(path === PATHS.messages ? "anthropic" : "openai"),
    headersFor,
  };
}
