// A catalogue can have thousands of models, and calls wait while a change is read. So it is kept in parts, and only a
// part that has changed is read again.
import type { Model } from "@/lib/db/generated/client";
import { groupBy } from "@/lib/values/group-by";

export type StoredModel = Omit<Model, "created_at"> & { created_at: string };

/** Each part's models by lookup name, under the part's mark: a text that changes whenever one of its models does. */
export type ModelParts = ReadonlyMap<string, ReadonlyMap<string, StoredModel>>;

export interface ModelChanges {
  model_parts: { part: number; mark: string }[];
  changed_models: (StoredModel & { part: number })[];
}

/** The last byte of an id is random, so the parts are about equal. */
const PART = "get_byte(uuid_send(id), 15) % 64";

/**
 * Common table expressions. `$1` is the organization, and `$2` holds the marks that are known. A mark has a checksum of
 * the rows' `xmin`, which PostgreSQL changes each time that a row is written.
 */
export const MODEL_PARTS = `
  model_parts AS MATERIALIZED (
    SELECT part, concat_ws(':', part, count(*), sum(hashtextextended(version::text, 0))) AS mark
    FROM (SELECT ${PART} AS part, xmin AS version FROM splitlane.models WHERE organization_id = $1) m GROUP BY part
  ), changed_parts AS MATERIALIZED (
    SELECT part FROM model_parts WHERE mark <> ALL ($2::text[])
  )`;

/** The columns of `ModelChanges`. With no changed part, EXISTS saves reading the models a second time. */
export const MODEL_CHANGES = `
  (SELECT coalesce(json_agg(p), '[]') FROM model_parts p) AS model_parts,
  (SELECT coalesce(json_agg(m), '[]') FROM (
    SELECT *, ${PART} AS part FROM splitlane.models
    WHERE organization_id = $1 AND EXISTS (SELECT FROM changed_parts) AND ${PART} = ANY (ARRAY(SELECT part FROM changed_parts))
  ) m) AS changed_models`;

/** A part that has changed or lost its last model is not among `model_parts` under its old mark, and is dropped. */
export function withChanges(known: ModelParts, { model_parts, changed_models }: ModelChanges): ModelParts {
  const changed = groupBy(changed_models, ({ part }) => part);
  return new Map(
    model_parts.map(({ part, mark }) => [
      mark,
      known.get(mark) ?? new Map(changed.get(part)?.map((model) => [model.lookup_name, model])),
    ]),
  );
}
