"use client";

import { Tooltip } from "./tooltip";

interface Props {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabledReason?: string | null;
}

export function Switch({ label, checked, onChange, disabledReason }: Props) {
  const disabled = Boolean(disabledReason);
  return (
    <Tooltip content={disabledReason} openOnClick={disabled}>
      <button
        type="button"
        role="switch"
        aria-checked={checked}
        aria-disabled={disabled || undefined}
        aria-description={disabledReason ?? undefined}
        onClick={disabled ? undefined : () => onChange(!checked)}
        className="group inline-flex min-h-8 w-fit items-center gap-2 rounded-md text-left font-medium aria-disabled:cursor-not-allowed"
      >
        <span className="w-8 shrink-0 rounded-full bg-muted/70 p-0.5 group-aria-checked:bg-accent group-aria-disabled:opacity-50">
          <span className="block size-3.5 rounded-full bg-surface transition-transform group-aria-checked:translate-x-3.5" />
        </span>
        {label}
      </button>
    </Tooltip>
  );
}
