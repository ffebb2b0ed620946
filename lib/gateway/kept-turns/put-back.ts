import { isReference } from "@/lib/formats/translate/responses/read-call";
import { isObject, type JsonObject, objectsOf, stringOf } from "@/lib/json/values";
import { sumOf } from "@/lib/values/sum-of";
import { CallRequest } from "../planning/call-request";
import { type KeptItem, MAX_HISTORY_LENGTH } from "./kept-items";

export const refersToEarlier = ({ features }: CallRequest): boolean =>
  features.includes("provider:previous_response_id") || features.includes("provider:item_reference");

/** The ids of the responses and items that a Responses call refers to. */
export const referencesOf = ({ previous_response_id, input }: JsonObject): string[] =>
  [previous_response_id, ...objectsOf(input).map((item) => isReference(item) && item.id)].filter(
    (id) => typeof id === "string",
  );

export const inputItems = ({ input }: JsonObject): unknown[] =>
  typeof input === "string" ? [{ role: "user", content: input }] : Array.isArray(input) ? input : [];

/** The call with these items in place of the references to them. Null if that would be too long. */
export function putBack(request: CallRequest, kept: Map<string, KeptItem>): CallRequest | null {
  const previousId = stringOf(request.body.previous_response_id);
  const chain = new Set<KeptItem>();
  let oldestId = previousId;
  for (
    let turn;
    oldestId !== null && (turn = kept.get(oldestId)) && !chain.has(turn);
    oldestId = turn.previous_id
  )
    chain.add(turn);
  const earlier = [...chain].reverse().flatMap(({ items }) => items);

  const given = inputItems(request.body);
  const referred = given.map((item) =>
    isObject(item) && isReference(item) && typeof item.id === "string" ? kept.get(item.id) : undefined,
  );
  if (sumOf([...chain, ...referred], (each) => each?.length ?? 0) > MAX_HISTORY_LENGTH) return null;
  const text = request.text
    .copy()
    .set("input", [...earlier, ...given.flatMap((item, index) => referred[index]?.items ?? [item])]);
  // The oldest kept turn may itself go on from one that only the provider holds.
  if (oldestId === null) text.delete("previous_response_id");
  else text.set("previous_response_id", oldestId);

  return new CallRequest(request.envelope, request.format, text.toBytes(), {
    previousId,
    earlierItems: earlier.length,
    ids: [...kept.keys()],
    keepHours: [...kept.values()].reduce((longest, { keep_hours }) => Math.max(longest, keep_hours), 0),
  });
}
