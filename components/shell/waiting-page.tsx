import { LoaderCircle } from "lucide-react";
import { Button } from "@/components/ui/button";
import { CenteredPage } from "./centered-page";

/** Fills the window until what a page depends on has loaded, or says why it has not. */
export function WaitingPage({ error }: { error: Error | null }) {
  if (error) {
    return (
      <CenteredPage title="This page could not be loaded" description={error.message}>
        <Button onClick={() => window.location.reload()}>Try again</Button>
      </CenteredPage>
    );
  }
  return (
    <div role="status" aria-label="Loading" className="grid min-h-dvh place-items-center">
      <LoaderCircle className="size-5 animate-spin text-muted" />
    </div>
  );
}
