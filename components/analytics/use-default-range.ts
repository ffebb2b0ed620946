import { useApiQuery } from "@/components/api/use-api-query";
import type { Key } from "@/lib/keys/schema";
import type { Range } from "@/lib/totals/schema";
import { defaultRange } from "./ranges";

/** Null until it is known. */
export function useDefaultRange(): Range | null {
  const keys = useApiQuery<Key[]>("/api/keys");
  if (keys.data) return defaultRange(keys.data, keys.dataUpdatedAt);
  return keys.isError ? "30d" : null;
}
