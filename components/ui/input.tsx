"use client";

import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useFieldControl } from "./field";

const FRAME = clsx(
  "relative flex max-w-full min-w-0 items-center rounded-md border border-line-strong bg-surface shadow-xs",
  "-outline-offset-1 outline-accent focus-within:outline-2",
  "has-[>:disabled]:bg-subtle has-[>:disabled]:text-muted has-aria-invalid:border-bad has-aria-invalid:outline-bad",
);

// Phones zoom in on a focused control whose text is under 16 px.
const CONTROL = clsx(
  "w-full min-w-0 rounded-md px-2.5 outline-none placeholder:text-muted/80 disabled:cursor-not-allowed pointer-coarse:text-[16px]",
);

interface InputProps extends Omit<ComponentProps<"input">, "prefix"> {
  prefix?: ReactNode;
  suffix?: ReactNode;
}

export function Input({ prefix, suffix, className, ...rest }: InputProps) {
  return (
    <div className={clsx(FRAME, "h-8", className)}>
      {prefix && <span className="-mr-1 shrink-0 pl-2.5 text-muted [&_svg]:size-3.5">{prefix}</span>}
      <input {...useFieldControl()} className={clsx(CONTROL, "h-full")} {...rest} />
      {suffix && <span className="shrink-0 pr-2.5 text-muted">{suffix}</span>}
    </div>
  );
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">) {
  return (
    <div className={clsx(FRAME, className)}>
      <textarea rows={4} {...useFieldControl()} className={clsx(CONTROL, "py-1.5")} {...rest} />
    </div>
  );
}

export function Select({ className, ...rest }: ComponentProps<"select">) {
  return (
    <div className={clsx(FRAME, "h-8", className)}>
      <select
        {...useFieldControl()}
        className={clsx(CONTROL, "h-full appearance-none truncate bg-inherit pr-8")}
        {...rest}
      />
      <ChevronDown className="pointer-events-none absolute right-2.5 size-3.5 text-muted" />
    </div>
  );
}
