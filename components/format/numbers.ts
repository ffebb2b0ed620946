export const UNKNOWN = "—";

export type Formatter = (value: number | null | undefined) => string;

function formatter(format: (value: number) => string): Formatter {
  return (value) => (value == null || !Number.isFinite(value) ? UNKNOWN : format(value));
}

function numberFormat(options: Intl.NumberFormatOptions) {
  return new Intl.NumberFormat("en-US", { signDisplay: "negative", ...options }).format;
}

const cents = numberFormat({ style: "currency", currency: "USD" });
const fractionsOfCents = numberFormat({ style: "currency", currency: "USD", maximumSignificantDigits: 3 });
const whole = numberFormat({ maximumFractionDigits: 0 });
const oneDecimal = numberFormat({ maximumFractionDigits: 1 });
const twoDecimals = numberFormat({ maximumFractionDigits: 2 });
const percent = numberFormat({ style: "percent", maximumFractionDigits: 1 });

/** Below a dollar, three significant digits: one call often costs far less than a cent. */
export const formatDollars = formatter((dollars) => {
  if (Math.abs(dollars) >= 1) return cents(dollars);
  const precise = fractionsOfCents(dollars);
  const rounded = cents(dollars);
  return precise.length > rounded.length ? precise : rounded;
});

export const formatCount = formatter(whole);

export const formatAmount = formatter(numberFormat({ maximumSignificantDigits: 4 }));

export const formatCompact = formatter(numberFormat({ notation: "compact", maximumFractionDigits: 1 }));

/** Takes a fraction. Rounding never turns "a few" into none or "nearly all" into all. */
export const formatPercent = formatter((fraction) => {
  const text = percent(fraction);
  if (text === "0%" && fraction > 0) return "<0.1%";
  if (text === "100%" && fraction < 1) return ">99.9%";
  return text;
});

/** A relative change, as a fraction, with its sign. */
export const formatChange = formatter(
  numberFormat({ style: "percent", maximumFractionDigits: 1, signDisplay: "exceptZero" }),
);

export const formatMs = formatter((ms) => {
  if (Math.abs(ms) < 100) return `${oneDecimal(ms)} ms`;
  if (Math.abs(Math.round(ms)) < 1000) return `${whole(ms)} ms`;
  return `${twoDecimals(ms / 1000)} s`;
});

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}
