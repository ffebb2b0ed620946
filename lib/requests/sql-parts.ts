import { hasText } from "@/lib/call-rows/indexed-text";

/** What a `{{slot}}` of search_calls.sql stands for. It shares `row_has_wanted` with the erasure. */
export const SEARCH_SQL = { reply_id_is_wanted: hasText("provider_response_id", "wanted") };
