// Finds the programs that tests and benchmarks use. Each is null where it is not installed.
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

function find(names, moreFolders = []) {
  const folders = [...moreFolders, ...(process.env.PATH ?? "").split(delimiter)];
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync) ?? null;
}

/** Debian keeps the server's programs off the PATH. */
export function postgresFolder() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).sort((a, b) => b - a) : [];
  const initdb = find(
    ["initdb"],
    versions.map((version) => join(debian, version, "bin")),
  );
  return initdb && dirname(initdb);
}

/** The build that has no windows comes first, because it takes a fifth less time. */
export const chromiumPath = () =>
  process.env.CHROMIUM_PATH ??
  find(["chromium-headless-shell"]) ??
  find(["chromium", "chromium-browser", "google-chrome"]);

export const llamaServerPath = () => process.env.LLAMA_SERVER_PATH ?? find(["llama-server"]);

export const systemProgram = (name) => find([name], ["/usr/sbin"]);
