/** SQL for "this column of splitlane.requests equals `value`", spelt as the column's index is. */
export function hasText(column: "provider_response_id" | "end_user" | "unit", value: string): string {
  const equal = `hashtext(${column}) = hashtext(${value}) AND ${column} = ${value}`;
  // A unit that is the end user is found as that.
  return column === "unit" ? `(${equal} AND unit IS DISTINCT FROM end_user)` : `(${equal})`;
}
