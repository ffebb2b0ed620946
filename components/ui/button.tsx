"use client";

import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { Tooltip } from "./tooltip";

const VARIANTS = {
  primary: "border-transparent bg-ink text-surface shadow-xs hover:bg-ink/85",
  secondary: "border-line-strong bg-surface text-ink shadow-xs hover:bg-subtle",
  ghost: "border-transparent text-muted hover:bg-selected hover:text-ink",
  danger: "border-transparent bg-bad text-surface shadow-xs hover:bg-bad/90",
};

const SIZES = { md: "h-8 px-3", sm: "h-7 px-2.5 text-xs", icon: "size-7" };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  icon?: ReactNode;
  className?: string;
}

function buttonClass({ variant = "secondary", size = "md", className }: Look) {
  return clsx(
    "inline-flex max-w-full shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap",
    "disabled:cursor-not-allowed disabled:opacity-50 aria-disabled:cursor-not-allowed aria-disabled:opacity-50",
    "[&_svg]:size-3.5 [&_svg]:shrink-0",
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export interface ButtonProps extends Look, ComponentProps<"button"> {
  pending?: boolean;
  /** Disables the button but keeps it focusable, and says why on hover, focus and tap. */
  disabledReason?: string | null;
}

export function Button(props: ButtonProps) {
  const { variant, size, className, icon, pending, disabledReason, onClick, children, ...rest } = props;
  const blocked = Boolean(pending || disabledReason);

  function handleClick(event: MouseEvent<HTMLButtonElement>) {
    if (blocked) event.preventDefault();
    else onClick?.(event);
  }

  return (
    <Tooltip content={disabledReason} openOnClick={Boolean(disabledReason)}>
      <button
        type="button"
        aria-disabled={blocked || undefined}
        aria-busy={pending || undefined}
        aria-description={disabledReason ?? undefined}
        className={buttonClass({ variant, size, className })}
        onClick={handleClick}
        {...rest}
      >
        {pending ? <LoaderCircle className="animate-spin" /> : icon}
        {children != null && <span className="truncate">{children}</span>}
      </button>
    </Tooltip>
  );
}

export interface ButtonLinkProps extends Look {
  href: string;
  children: ReactNode;
  /** A file to save rather than a page to open. */
  download?: boolean;
  disabledReason?: string | null;
}

export function ButtonLink({ href, download, disabledReason, children, ...look }: ButtonLinkProps) {
  if (disabledReason) {
    return (
      <Button {...look} disabledReason={disabledReason}>
        {children}
      </Button>
    );
  }
  const Anchor = download ? "a" : Link;
  return (
    <Anchor href={href} download={download} className={buttonClass(look)}>
      {look.icon}
      <span className="truncate">{children}</span>
    </Anchor>
  );
}
