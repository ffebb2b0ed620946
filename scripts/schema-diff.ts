import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import type { SchemaEngine } from "@prisma/schema-engine-wasm";
import type pg from "pg";

const INTERNAL_CHAR_OID = 18;
const TEXT_OID = 25;

/** Prisma's native schema engine is a download. Its WebAssembly build comes with the packages. */
async function loadEngine(): Promise<typeof SchemaEngine> {
  const gluePath = createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm/schema_engine_bg");
  const glue = await import(gluePath);
  const { instance } = await WebAssembly.instantiate(await readFile(gluePath.replace(/\.js$/, ".wasm")), {
    "./schema_engine_bg.js": glue,
  });
  glue.__wbg_set_wasm(instance.exports);
  (instance.exports.__wbindgen_start as () => void)();
  return glue.SchemaEngine;
}

/** Its glue code can serve only one instance. */
let loading: Promise<typeof SchemaEngine> | undefined;

/** The engine cannot read the catalogue's one-byte type, nor the rows of CHECK and NOT NULL constraints. */
function adaptCatalogue(pool: pg.Pool): void {
  const query = pool.query.bind(pool);
  const adapted = async (config: pg.QueryArrayConfig, values: unknown[]) => {
    const result = await query(config, values);
    for (const field of result.fields)
      if (field.dataTypeID === INTERNAL_CHAR_OID) field.dataTypeID = TEXT_OID;
    if (result.fields.some((field) => field.name === "constraint_type")) result.rows = [];
    return result;
  };
  Object.assign(pool, { query: adapted });
}

/** The SQL that would bring the database to `schema`, or null if they agree. Uses up the pool. */
export async function schemaDiff(pool: pg.Pool, schema: string): Promise<string | null> {
  adaptCatalogue(pool);
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool, { schema: "splitlane" }));
  const engine = await (
    await (loading ??= loadEngine())
  ).new({ datamodels: [["schema.prisma", schema]] }, () => {}, adapter);
  const files = [{ path: "schema.prisma", content: schema }];
  const { exitCode, stdout } = await engine.diff({
    from: { tag: "schemaDatasource", files, configDir: "." },
    to: { tag: "schemaDatamodel", files },
    script: true,
    exitCode: true,
    filters: { externalTables: [], externalEnums: [] },
  });
  return exitCode === 0 ? null : stdout;
}
