"use client";

import { useEffect, useState } from "react";
import { formatDateTime, formatRelative, type Moment } from "@/components/format/dates";

const REFRESH_MS = 30_000;

export function Time({ value }: { value: Moment }) {
  const [nowMs, setNowMs] = useState(() => Date.now());

  useEffect(() => {
    const timer = setInterval(() => setNowMs(Date.now()), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);

  return (
    <time
      dateTime={new Date(value).toISOString()}
      title={formatDateTime(value)}
      className="whitespace-nowrap"
    >
      {formatRelative(value, nowMs)}
    </time>
  );
}
