"use client";

import { useQuery } from "@tanstack/react-query";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useForm } from "react-hook-form";
import { api, ApiError, apiUrl } from "@/components/api/client";
import { useSession } from "@/components/api/use-session";
import { CenteredPage } from "@/components/shell/centered-page";
import { ROLE_LABELS } from "@/components/shell/organization";
import { WaitingPage } from "@/components/shell/waiting-page";
import { Button, ButtonLink } from "@/components/ui/button";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import type { InvitationPreview, Membership, User } from "@/lib/organizations/schema";
import { CreateAccount, enterOrganization, type NewAccount } from "./create-account";
import { EmailField, PasswordField } from "./credential-fields";
import { signOut } from "./sign-out";

function JoinAsUser({ token, user }: { token: string; user: User }) {
  const form = useForm();

  async function join() {
    enterOrganization(
      await api<Membership>({ method: "POST", path: "/api/invitations/accept", body: { token } }),
    );
  }

  return (
    <Form form={form} onSubmit={join}>
      <p>
        You are signed in as <span className="font-medium">{user.email}</span>.
      </p>
      <FormError />
      <SubmitButton>Join</SubmitButton>
      <Button variant="ghost" onClick={() => signOut(apiUrl("/invite", { token }))}>
        Use another account
      </Button>
    </Form>
  );
}

function JoinAsNewcomer({ token, email }: { token: string; email: string }) {
  const form = useForm<NewAccount>({ defaultValues: { token, email } });
  const signInHref = apiUrl("/sign-in", { next: apiUrl("/invite", { token }) });
  return (
    <>
      <CreateAccount form={form}>
        <EmailField readOnly />
        <PasswordField isNew />
      </CreateAccount>
      <p className="text-center text-muted">
        Have an account?{" "}
        <Link href={signInHref} className="link">
          Sign in to join
        </Link>
      </p>
    </>
  );
}

export function Invite() {
  const token = useSearchParams().get("token")?.trim() ?? "";
  const session = useSession();
  const preview = useQuery({
    queryKey: ["invitation", token],
    queryFn: () =>
      api<InvitationPreview>({ method: "POST", path: "/api/invitations/preview", body: { token } }),
    enabled: token !== "",
  });

  if (token === "" || (preview.error instanceof ApiError && preview.error.status === 404)) {
    return (
      <CenteredPage
        title="This invitation does not work"
        description="The link is incomplete, has expired or was already used. Ask an Owner or Admin for a new one."
      >
        <ButtonLink href="/sign-in">Go to sign in</ButtonLink>
      </CenteredPage>
    );
  }
  if (!preview.data || !session.data) return <WaitingPage error={preview.error ?? session.error} />;

  const { email, role, organization_name } = preview.data;
  const { user } = session.data;
  return (
    <CenteredPage
      title={`Join ${organization_name}`}
      description={`${email} is invited as ${ROLE_LABELS[role]}.`}
    >
      {user ? <JoinAsUser token={token} user={user} /> : <JoinAsNewcomer token={token} email={email} />}
    </CenteredPage>
  );
}
