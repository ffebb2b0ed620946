import { formatCount } from "@/components/format/numbers";
import { Button } from "./button";

interface Props {
  offset: number;
  limit: number;
  total: number;
  onChange: (offset: number) => void;
}

export function Pagination({ offset, limit, total, onChange }: Props) {
  const end = Math.min(offset + limit, total);
  const range = offset < total ? `${formatCount(offset + 1)}–${formatCount(end)}` : "0";
  const lastOffset = (Math.ceil(total / limit) - 1) * limit;
  const previousOffset = Math.max(0, Math.min(offset - limit, lastOffset));
  return (
    <div className="flex items-center gap-2 border-t px-4 py-2.5">
      <p aria-live="polite" className="flex-1 text-xs text-muted tabular-nums">
        {range} of {formatCount(total)}
      </p>
      <Button
        size="sm"
        disabledReason={offset === 0 ? "This is the first page." : null}
        onClick={() => onChange(previousOffset)}
      >
        Previous
      </Button>
      <Button
        size="sm"
        disabledReason={end >= total ? "This is the last page." : null}
        onClick={() => onChange(end)}
      >
        Next
      </Button>
    </div>
  );
}
