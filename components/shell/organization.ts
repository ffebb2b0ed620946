import { createContext, use } from "react";
import type { Membership, User } from "@/lib/organizations/schema";

export const ROLE_LABELS = { owner: "Owner", org_admin: "Admin", member: "Member" };

interface CurrentOrganization extends Membership {
  canWrite: boolean;
  readOnlyReason: string | null;
  user: User;
  organizations: Membership[];
  switchTo: (id: string) => void;
}

export const OrganizationContext = createContext<CurrentOrganization | null>(null);

export function useOrganization(): CurrentOrganization {
  const organization = use(OrganizationContext);
  if (!organization) throw new Error("useOrganization needs an OrganizationProvider above it.");
  return organization;
}
