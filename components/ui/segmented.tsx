"use client";

import { RadioGroup } from "radix-ui";

interface Props<Value extends string> {
  label: string;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange: (value: Value) => void;
  disabled?: boolean;
}

export function Segmented<Value extends string>({ label, value, options, onChange, disabled }: Props<Value>) {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      disabled={disabled}
      onValueChange={(chosen) => onChange(chosen as Value)}
      className="relative inline-flex w-fit max-w-full flex-wrap gap-0.5 rounded-lg bg-subtle p-0.5"
    >
      {options.map((option) => (
        <RadioGroup.Item
          key={option.value}
          value={option.value}
          className="h-7 truncate rounded-md border border-transparent px-2.5 font-medium text-muted hover:text-ink disabled:cursor-not-allowed disabled:opacity-60 aria-checked:border-line-strong aria-checked:bg-surface aria-checked:text-ink"
        >
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
