import { ChevronsUpDown } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  kind: string;
  name: string;
  detail?: string;
}

export function SidebarButton({ kind, name, detail, ...rest }: Props) {
  const [initial] = new Intl.Segmenter().segment(name);
  return (
    <button
      type="button"
      className="relative flex w-full items-center gap-2 rounded-md p-1.5 text-left hover:bg-selected/60"
      {...rest}
    >
      <span
        aria-hidden
        className="grid size-6 shrink-0 place-items-center overflow-hidden rounded-md border border-line-strong bg-surface text-xs font-semibold uppercase"
      >
        {initial?.segment}
      </span>
      <span className="sr-only">{kind}: </span>
      <span className="min-w-0 flex-1">
        <span title={name} className="block truncate font-medium">
          {name}
        </span>
        {detail && <span className="block text-xs text-muted">{detail}</span>}
      </span>
      <ChevronsUpDown className="size-3.5 shrink-0 text-muted" />
    </button>
  );
}
