import { UNKNOWN, type Formatter } from "@/components/format/numbers";
import { Tooltip } from "./tooltip";

export function Unknown({ reason }: { reason: string }) {
  return (
    <Tooltip content={reason} openOnClick>
      <button
        type="button"
        aria-label={`Unknown: ${reason}`}
        className="-mx-1.5 -my-0.5 cursor-help rounded-sm px-1.5 py-0.5 font-normal text-muted hover:bg-selected"
      >
        {UNKNOWN}
      </button>
    </Tooltip>
  );
}

interface FigureProps {
  value: number | null | undefined;
  format: Formatter;
  /** Why the value may be unknown. */
  reason: string;
}

export function Figure({ value, format, reason }: FigureProps) {
  return value == null ? <Unknown reason={reason} /> : format(value);
}
