"use client";

import Link from "next/link";
import { useSearchParams } from "next/navigation";
import { useForm } from "react-hook-form";
import { api } from "@/components/api/client";
import { CenteredPage } from "@/components/shell/centered-page";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import { EmailField, PasswordField, type Credentials } from "./credential-fields";
import { sameSitePath } from "./same-site-path";

export function SignIn() {
  const next = useSearchParams().get("next");
  // No default values: they would wipe what was typed before the page's scripts loaded.
  const form = useForm<Credentials>();

  async function signIn(credentials: Credentials) {
    await api({ method: "POST", path: "/api/auth/sign-in", body: credentials });
    window.location.assign(sameSitePath(next, window.location.origin));
  }

  return (
    <CenteredPage
      title="Sign in"
      footer={
        <>
          New installation?{" "}
          <Link href="/sign-up" className="link">
            Create the first account
          </Link>
        </>
      }
    >
      <Form form={form} onSubmit={signIn}>
        <EmailField />
        <PasswordField />
        <FormError />
        <SubmitButton>Sign in</SubmitButton>
      </Form>
    </CenteredPage>
  );
}
