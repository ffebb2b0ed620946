import type { Column } from "@/components/ui/data-table";
import { Stat } from "@/components/ui/stat";
import { Figure } from "@/components/ui/unknown";
import type { UsageFigures } from "@/lib/totals/schema";
import type { Measure } from "./measures";

interface Props {
  measure: Measure;
  figures: UsageFigures;
}

function MeasureFigure({ measure, figures }: Props) {
  return <Figure value={measure.value(figures)} format={measure.format} reason={measure.unknownReason} />;
}

export function MeasureStat({ measure, figures }: Props) {
  return (
    <Stat
      label={measure.label}
      value={<MeasureFigure measure={measure} figures={figures} />}
      note={measure.note(figures)}
    />
  );
}

export function measureColumn(measure: Measure): Column<UsageFigures> {
  return {
    header: measure.label,
    numeric: true,
    cell: (figures) => <MeasureFigure measure={measure} figures={figures} />,
    note: measure.note,
  };
}
