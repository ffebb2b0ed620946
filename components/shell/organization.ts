import { createContext, use } from "react";
import type { User } from "@/components/api/use-session";

export const ROLE_LABELS = { owner: "Owner", org_admin: "Admin", member: "Member" };

export interface Organization {
  id: string;
  name: string;
  role: keyof typeof ROLE_LABELS;
}

interface CurrentOrganization extends Organization {
  canWrite: boolean;
  readOnlyReason: string | null;
  user: User;
  organizations: Organization[];
  switchTo: (id: string) => void;
}

export const OrganizationContext = createContext<CurrentOrganization | null>(null);

export function useOrganization(): CurrentOrganization {
  const organization = use(OrganizationContext);
  if (!organization) throw new Error("useOrganization needs an OrganizationProvider above it.");
  return organization;
}
