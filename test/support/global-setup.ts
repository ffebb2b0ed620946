import { hasPostgres, startPostgres } from "./postgres";

/** One cluster for the whole run. Each test file makes its own database in it. */
export default async function setup(project) {
  const cluster = hasPostgres ? await startPostgres() : null;
  project.provide("postgresUrl", cluster?.url ?? null);
  return () => cluster?.remove();
}
