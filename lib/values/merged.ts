/**
 * As `{ ...base, ...more }`, for code that runs with each call or chunk. When a literal starts with a spread
 * and then adds a field, V8 makes a new shape for every object, which takes twenty times as long.
 * Spreading an empty object first avoids that.
 */
export const merged = <Base extends object, More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More => ({
  ...{},
  ...base,
  ...more,
});
