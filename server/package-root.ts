import { fileURLToPath } from "node:url";

/** This file and the bundle in dist/ both sit one folder below the package's root. */
export const packagePath = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
