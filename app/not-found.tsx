import { CenteredPage } from "@/components/shell/centered-page";
import { ButtonLink } from "@/components/ui/button";

export default function NotFound() {
  return (
    <CenteredPage title="Page not found" description="The address may be mistyped, or the page is gone.">
      <ButtonLink href="/" variant="primary">
        Go to the overview
      </ButtonLink>
    </CenteredPage>
  );
}
