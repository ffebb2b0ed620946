import { variantColor, variantLetter, variantLetterColor } from "./variant-color";

export function VariantMark({ index }: { index: number }) {
  return (
    <span
      className="inline-flex size-4.5 shrink-0 items-center justify-center rounded-[5px] text-[11px] leading-none font-semibold"
      style={{ backgroundColor: variantColor(index), color: variantLetterColor(index) }}
    >
      {variantLetter(index)}
    </span>
  );
}

export function VariantLabel({ index, name }: { index: number; name: string }) {
  return (
    <span className="inline-flex max-w-full min-w-0 items-center gap-1.5 align-top">
      {index >= 0 && <VariantMark index={index} />}
      <span title={name} className="truncate">
        {name}
      </span>
    </span>
  );
}
