const COLOR_COUNT = 10;

/** These colours are too pale, even in the light theme, to carry a white letter. */
const PALE_COLORS = new Set([1, 3, 5, 8]);

/** `index` is the variant's place in its test, so a variant looks the same on every page. */
export function variantColor(index: number): string {
  return `var(--variant-${index % COLOR_COUNT})`;
}

export function variantLetterColor(index: number): string {
  return PALE_COLORS.has(index % COLOR_COUNT) ? "#0b0b0d" : "var(--color-surface)";
}

export function variantLetter(index: number): string {
  return String.fromCharCode("A".charCodeAt(0) + index);
}
