import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** This file and the bundle in dist/ both sit one folder below the package's root. */
export const packagePath = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const packageVersion = (): string =>
  (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string }).version;
