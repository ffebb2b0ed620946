"use client";

import { Tooltip as Radix } from "radix-ui";
import { useState, type MouseEvent, type ReactElement } from "react";

interface Props {
  content: string | null | undefined;
  /** One focusable element. */
  children: ReactElement;
  /** For a trigger that does nothing else: touch screens have no hover. */
  openOnClick?: boolean;
}

export function Tooltip({ content, children, openOnClick = false }: Props) {
  const [open, setOpen] = useState(false);

  function show(event: MouseEvent) {
    event.preventDefault();
    setOpen(true);
  }

  return (
    <Radix.Root open={open && Boolean(content)} onOpenChange={(next) => setOpen(next && Boolean(content))}>
      <Radix.Trigger asChild onClick={openOnClick ? show : undefined}>
        {children}
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="z-50 max-w-72 rounded-md bg-ink px-2 py-1.5 text-xs text-surface"
        >
          {content}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
