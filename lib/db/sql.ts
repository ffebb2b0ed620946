import pg from "pg";

/** Plain SQL, for the gateway and for totals. Every call has its pool's deadline. */
export interface Sql {
  query<Row>(text: string, values?: unknown[]): Promise<Row[]>;
  /** How many rows one statement of bulk work may take. On a single connection, calls wait behind it. */
  pageRows: number;
}

const { INT8, NUMERIC } = pg.types.builtins;

// Sums stay exact in the database; what is read from it goes on to JSON, which has doubles only.
const types: pg.CustomTypesConfig = {
  getTypeParser: (oid: number) => (oid === INT8 || oid === NUMERIC ? Number : pg.types.getTypeParser(oid)),
};

/** With `prepared`, each statement is planned once for each connection. A transaction pooler cannot keep such plans. */
export function sqlOn(pool: pg.Pool, { prepared = false } = {}): Sql {
  const names = new Map<string, string>();
  function nameOf(text: string): string | undefined {
    if (prepared && !names.has(text)) names.set(text, `s${names.size}`);
    return names.get(text);
  }
  return {
    query: async <Row>(text: string, values: unknown[] = []) =>
      (await pool.query({ name: nameOf(text), text, values, types })).rows as Row[],
    pageRows: pool.options.max === 1 ? 500 : 50_000,
  };
}
