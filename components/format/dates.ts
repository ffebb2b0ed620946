export type Moment = string | number | Date;

export const DURATION_MS = { minute: 60_000, hour: 3_600_000, day: 86_400_000 } as const;

export type Bucket = keyof typeof DURATION_MS;

function dateFormat(options: Intl.DateTimeFormatOptions) {
  const { format } = new Intl.DateTimeFormat("en-US", { hourCycle: "h23", ...options });
  return (moment: Moment) => format(new Date(moment));
}

export const formatDate = dateFormat({ dateStyle: "medium" });

export const formatDateTime = dateFormat({ dateStyle: "medium", timeStyle: "medium" });

const BUCKET_FORMATS = {
  minute: dateFormat({ hour: "2-digit", minute: "2-digit" }),
  hour: dateFormat({ month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" }),
  // Days are cut at midnight UTC; in local time, readers west of Greenwich would see the day before.
  day: dateFormat({ month: "short", day: "numeric", timeZone: "UTC" }),
};

export function formatBucket(start: Moment, bucket: Bucket): string {
  return BUCKET_FORMATS[bucket](start);
}

const relative = new Intl.RelativeTimeFormat("en-US", { style: "narrow" });

export function formatRelative(moment: Moment, nowMs: number): string {
  const aheadMs = new Date(moment).getTime() - nowMs;
  if (Math.abs(aheadMs) > 30 * DURATION_MS.day) return formatDate(moment);
  for (const unit of ["day", "hour", "minute"] as const) {
    const amount = aheadMs / DURATION_MS[unit];
    if (Math.abs(amount) >= 1) return relative.format(Math.round(amount), unit);
  }
  return "just now";
}
