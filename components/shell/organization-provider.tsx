"use client";

import { useQuery } from "@tanstack/react-query";
import { useEffect, useState, type ReactNode } from "react";
import { api, goToSignIn } from "@/components/api/client";
import { useSession } from "@/components/api/use-session";
import { signOut } from "@/components/auth/sign-out";
import { Button } from "@/components/ui/button";
import type { Membership } from "@/lib/organizations/schema";
import { CenteredPage } from "./centered-page";
import { OrganizationContext } from "./organization";
import { recallOrganization, rememberOrganization } from "./remembered-organization";
import { WaitingPage } from "./waiting-page";

const READ_ONLY_REASON = "Only an Owner or Admin can change this.";

export function OrganizationProvider({ children }: { children: ReactNode }) {
  const [chosenId, setChosenId] = useState(recallOrganization);
  const session = useSession();
  const memberships = useQuery({
    queryKey: ["organizations"],
    queryFn: () => api<Membership[]>({ path: "/api/organizations" }),
  });
  const user = session.data?.user;
  const organizations = memberships.data;

  useEffect(() => {
    if (user === null) goToSignIn();
  }, [user]);

  if (!user || !organizations) return <WaitingPage error={session.error ?? memberships.error} />;

  const current = organizations.find(({ id }) => id === chosenId) ?? organizations[0];
  if (!current) {
    return (
      <CenteredPage
        title="You are in no organization"
        description={`Ask an Owner or Admin to invite ${user.email}, then open the link that they send.`}
      >
        <Button onClick={() => signOut()}>Sign out</Button>
      </CenteredPage>
    );
  }

  function switchTo(id: string) {
    rememberOrganization(id);
    setChosenId(id);
  }

  const canWrite = current.role !== "member";
  const readOnlyReason = canWrite ? null : READ_ONLY_REASON;
  // The key drops every page's state, so nothing typed for one organization is sent to another.
  return (
    <OrganizationContext
      key={current.id}
      value={{ ...current, canWrite, readOnlyReason, user, organizations, switchTo }}
    >
      {children}
    </OrganizationContext>
  );
}
