import { LogOut, Monitor, Moon, Sun } from "lucide-react";
import { useState } from "react";
import { signOut } from "@/components/auth/sign-out";
import { Menu } from "@/components/ui/menu";
import { ROLE_LABELS, useOrganization } from "./organization";
import { SidebarButton } from "./sidebar-button";
import { applyTheme, parseTheme, type Theme } from "./theme";

const THEMES = [
  { value: "system", label: "System theme", icon: <Monitor /> },
  { value: "light", label: "Light", icon: <Sun /> },
  { value: "dark", label: "Dark", icon: <Moon /> },
] as const;

export function UserMenu() {
  const { user, role, canWrite } = useOrganization();
  const [theme, setTheme] = useState(() => parseTheme(document.documentElement.dataset.theme));

  function choose(chosen: Theme) {
    applyTheme(chosen);
    setTheme(chosen);
  }

  const themes = THEMES.map(({ value, ...item }) => ({
    ...item,
    checked: value === theme,
    onSelect: () => choose(value),
  }));
  const detail = canWrite ? ROLE_LABELS[role] : `${ROLE_LABELS[role]} · read-only`;
  return (
    <Menu
      align="start"
      trigger={<SidebarButton kind="Account" name={user.email} detail={detail} />}
      items={[
        ...themes,
        { label: "Sign out", icon: <LogOut />, separated: true, onSelect: () => void signOut() },
      ]}
    />
  );
}
