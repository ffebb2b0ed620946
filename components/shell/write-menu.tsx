"use client";

import { ActionsMenu, type MenuItem } from "@/components/ui/menu";
import { useOrganization } from "./organization";

/** A row's actions, each disabled with the reason for someone who may only read. */
export function WriteMenu({ label, items }: { label: string; items: readonly (MenuItem | false)[] }) {
  const { readOnlyReason } = useOrganization();
  return (
    <ActionsMenu
      label={label}
      items={items.map((item) => item && { ...item, disabledReason: readOnlyReason ?? item.disabledReason })}
    />
  );
}
