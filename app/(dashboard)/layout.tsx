import type { ReactNode } from "react";
import { AppShell } from "@/components/shell/app-shell";
import { OrganizationProvider } from "@/components/shell/organization-provider";

export default function DashboardLayout({ children }: { children: ReactNode }) {
  return (
    <OrganizationProvider>
      <AppShell>{children}</AppShell>
    </OrganizationProvider>
  );
}
