"use client";

import clsx from "clsx";
import { Check, Ellipsis } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import { useRef, type ReactElement, type ReactNode } from "react";
import { Button } from "./button";

export interface MenuItem {
  label: string;
  onSelect: () => void;
  icon?: ReactNode;
  danger?: boolean;
  /** Set on every item of a choice of one. */
  checked?: boolean;
  disabledReason?: string | null;
  separated?: boolean;
}

interface Props {
  trigger: ReactElement;
  /** Falsy entries are skipped, so an item can be written as `condition && { … }`. */
  items: readonly (MenuItem | false | null)[];
  align?: "start" | "end";
}

function Item({ item, onChoose }: { item: MenuItem; onChoose: () => void }) {
  return (
    <>
      {item.separated && <Radix.Separator className="-mx-1 my-1 border-t" />}
      <Radix.Item
        role={item.checked === undefined ? "menuitem" : "menuitemradio"}
        aria-checked={item.checked}
        aria-disabled={Boolean(item.disabledReason) || undefined}
        onSelect={(event) => (item.disabledReason ? event.preventDefault() : onChoose())}
        className={clsx(
          "cursor-pointer rounded-md px-2 py-1.5 outline-none select-none aria-disabled:cursor-not-allowed aria-disabled:text-muted data-highlighted:bg-selected",
          item.danger && "text-bad",
        )}
      >
        <span className="flex items-center gap-2 [&_svg]:size-3.5 [&_svg]:shrink-0">
          {item.icon}
          <span className="flex-1 truncate">{item.label}</span>
          {item.checked && <Check />}
        </span>
        {item.disabledReason && <span className="block text-xs">{item.disabledReason}</span>}
      </Radix.Item>
    </>
  );
}

export function Menu({ trigger, items, align = "end" }: Props) {
  const chosen = useRef<MenuItem>(null);

  // An item acts once focus is back on the trigger, so a dialog that it opens returns focus there.
  function runChosen() {
    if (chosen.current) queueMicrotask(chosen.current.onSelect);
    chosen.current = null;
  }

  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={runChosen}
          className="z-50 max-h-(--radix-dropdown-menu-content-available-height) max-w-72 min-w-52 animate-appear overflow-y-auto rounded-lg border bg-raised p-1 shadow-overlay outline-none"
        >
          {items.map(
            (item, index) =>
              item && <Item key={index} item={item} onChoose={() => (chosen.current = item)} />,
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function ActionsMenu({ label, items }: { label: string; items: Props["items"] }) {
  return (
    <Menu
      items={items}
      trigger={<Button variant="ghost" size="icon" icon={<Ellipsis />} aria-label={label} />}
    />
  );
}
