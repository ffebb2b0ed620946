import { variantColor } from "@/components/ui/variant-color";
import { VariantLabel } from "@/components/ui/variant-label";

export interface Series {
  name: string;
  /** For a variant: its place in the test, which gives it its colour and letter. */
  variantIndex?: number;
  color?: string;
}

export function seriesColor(series: Series, position: number): string {
  return series.color ?? variantColor(series.variantIndex ?? position);
}

export function SeriesLabel({ series, position }: { series: Series; position: number }) {
  if (series.variantIndex !== undefined)
    return <VariantLabel index={series.variantIndex} name={series.name} />;
  return (
    <span className="inline-flex max-w-full min-w-0 items-center gap-1.5">
      <span
        className="size-2 shrink-0 rounded-xs"
        style={{ backgroundColor: seriesColor(series, position) }}
      />
      <span title={series.name} className="truncate">
        {series.name}
      </span>
    </span>
  );
}
