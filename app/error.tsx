"use client";

import { CenteredPage } from "@/components/shell/centered-page";
import { Button, ButtonLink } from "@/components/ui/button";

export default function ErrorPage() {
  return (
    <CenteredPage title="Something went wrong" description="This page could not be shown.">
      <Button variant="primary" onClick={() => window.location.reload()}>
        Reload the page
      </Button>
      <ButtonLink href="/">Go to the overview</ButtonLink>
    </CenteredPage>
  );
}
