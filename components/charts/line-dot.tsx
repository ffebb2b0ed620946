import { variantLetter, variantLetterColor } from "@/components/ui/variant-color";

interface Props {
  cx?: number;
  cy?: number;
  index: number;
  values: readonly (number | null)[];
  color: string;
  variantIndex?: number;
}

/** Marks a point that no line reaches, and ends a variant's line with its letter. */
export function LineDot({ cx, cy, index, values, color, variantIndex }: Props) {
  if (values[index] == null) return null;

  const isLast = index === values.findLastIndex((value) => value !== null);
  if (isLast && variantIndex !== undefined) {
    return (
      <g>
        <circle cx={cx} cy={cy} r={8} fill={color} stroke="var(--color-surface)" />
        <text
          x={cx}
          y={cy}
          dy="0.35em"
          textAnchor="middle"
          fontSize={10}
          fontWeight={600}
          fill={variantLetterColor(variantIndex)}
        >
          {variantLetter(variantIndex)}
        </text>
      </g>
    );
  }

  const isAlone = values[index - 1] == null && values[index + 1] == null;
  return isAlone ? <circle cx={cx} cy={cy} r={3} fill={color} /> : null;
}
