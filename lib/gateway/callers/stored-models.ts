// A catalogue can have thousands of models, and calls wait while a change is read. So it is kept in parts, and only a
// part that has changed is read again.
import type { Model } from "@/lib/db/generated/client";
import { groupBy } from "@/lib/values/group-by";

export type StoredModel = Omit<Model, "created_at"> & { created_at: string };

/** For each part's mark, its models by lookup name. */
export type ModelParts = ReadonlyMap<string, ReadonlyMap<string, StoredModel>>;

export interface ModelChanges {
  model_parts: { part: number; mark: string }[];
  changed_models: (StoredModel & { part: number })[];
}

const PART = "get_byte(uuid_send(id), 15) % 64";

/**
 * A common table expression. `$1` is the organization. PostgreSQL gives a row a new `xmin` each time that it is written,
 * so a part's mark changes with any of its models.
 */
export const MODEL_PARTS = `
  model_parts AS MATERIALIZED (
    SELECT part, concat_ws(':', part, count(*), sum(hashtextextended(version::text, 0))) AS mark
    FROM (SELECT ${PART} AS part, xmin AS version FROM splitlane.models WHERE organization_id = $1) m GROUP BY part
  ), changed_parts AS MATERIALIZED (
    SELECT part FROM model_parts WHERE mark <> ALL ($2::text[])
  )`;

/** The columns of `ModelChanges`. `$2` holds the marks that are known. */
export const MODEL_CHANGES = `
  (SELECT coalesce(json_agg(p), '[]') FROM model_parts p) AS model_parts,
  (SELECT coalesce(json_agg(m), '[]') FROM (
    SELECT *, ${PART} AS part FROM splitlane.models
    WHERE organization_id = $1 AND EXISTS (SELECT FROM changed_parts) AND ${PART} = ANY (ARRAY(SELECT part FROM changed_parts))
  ) m) AS changed_models`;

export function withChanges(known: ModelParts, { model_parts, changed_models }: ModelChanges): ModelParts {
  const changed = groupBy(changed_models, ({ part }) => part);
  return new Map(
    model_parts.map(({ part, mark }) => [
      mark,
      known.get(mark) ?? new Map(changed.get(part)?.map((model) => [model.lookup_name, model])),
    ]),
  );
}
