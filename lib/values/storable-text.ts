// PostgreSQL holds neither a NUL nor half of a surrogate pair, and JSON can spell both.
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

export const isStorable = (text: string): boolean => text.search(UNSTORABLE) === -1;

/** For text that has to be recorded whatever it holds: cut to length, with U+FFFD for what cannot be stored. */
export const storable = (text: string, maxLength = 256): string =>
  text.slice(0, maxLength).replace(UNSTORABLE, "\uFFFD");
