"use client";

import { Bar, BarChart as Chart, XAxis, YAxis } from "recharts";
import type { Formatter } from "@/components/format/numbers";
import { Figure } from "@/components/ui/unknown";
import { seriesColor, SeriesLabel, type Series } from "./series";

export interface BarDatum extends Series {
  value: number | null;
  note?: string;
}

interface Props {
  label: string;
  bars: readonly BarDatum[];
  format: Formatter;
  unknownReason?: string;
  /** The value of a full bar; by default, the largest. */
  max?: number;
}

const NO_MARGIN = { top: 0, right: 0, bottom: 0, left: 0 };

function Track({ value, max, color }: { value: number | null; max: number; color: string }) {
  if (value === null) return <div className="h-2 rounded-xs border border-dashed border-line-strong" />;
  return (
    <div aria-hidden className="rounded-xs bg-subtle">
      <Chart
        responsive
        width="100%"
        height={8}
        layout="vertical"
        data={[{ value }]}
        margin={NO_MARGIN}
        accessibilityLayer={false}
      >
        <XAxis hide type="number" domain={[0, max]} />
        <YAxis hide type="category" />
        <Bar
          dataKey="value"
          fill={color}
          barSize={8}
          radius={2}
          minPointSize={value > 0 ? 2 : 0}
          isAnimationActive={false}
        />
      </Chart>
    </div>
  );
}

/** Names and values are plain text above each bar, so they truncate and read aloud like any other. */
export function BarChart({ label, bars, format, unknownReason = "No data yet", max }: Props) {
  const fullValue = Math.max(max ?? 0, ...bars.map(({ value }) => value ?? 0)) || 1;
  return (
    <figure aria-label={label} className="flex min-w-0 flex-col gap-3">
      {bars.map((bar, position) => (
        <div key={position} className="flex flex-col gap-1.5">
          <div className="flex items-center gap-2 tabular-nums">
            <span className="flex min-w-0 flex-1">
              <SeriesLabel series={bar} position={position} />
            </span>
            {bar.note && <span className="max-w-2/5 truncate text-xs text-muted">{bar.note}</span>}
            <span className="shrink-0 font-medium">
              <Figure value={bar.value} format={format} reason={unknownReason} />
            </span>
          </div>
          <Track value={bar.value} max={fullValue} color={seriesColor(bar, position)} />
        </div>
      ))}
    </figure>
  );
}
