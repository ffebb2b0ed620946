import type { Clock } from "@/lib/system/clock";
import type { Caller } from "../callers/config";
import type { Reservation } from "../planning/estimate";
import { limitReached } from "./refusals";

const MINUTE_MS = 60_000;

export interface LocalMinute {
  end: number;
  requests: number;
  tokens: number;
}

/** Rate limits as one process counts them by itself in an outage. A key's minute begins with its first call. */
export class LocalMinutes {
  private readonly byKey = new Map<string, LocalMinute>();

  constructor(private readonly clock: Clock) {}

  /** Counts a call, or throws 429. */
  count({ keyId, rpm, tpm }: Caller, reservation: Reservation): LocalMinute {
    const now = this.clock.now().getTime();
    const last = this.byKey.get(keyId);
    const minute = last && now < last.end ? last : { end: now + MINUTE_MS, requests: 0, tokens: 0 };
    const retrySeconds = Math.ceil((minute.end - now) / 1000);
    if (minute.requests >= (rpm ?? Infinity)) throw limitReached("rpm", reservation, retrySeconds);
    if (minute.tokens + reservation.tokens > (tpm ?? Infinity))
      throw limitReached("tpm", reservation, retrySeconds);
    minute.requests++;
    minute.tokens += reservation.tokens;
    this.byKey.set(keyId, minute);
    return minute;
  }
}
