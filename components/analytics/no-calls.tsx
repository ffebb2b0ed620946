import { Inbox } from "lucide-react";
import { Button, ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

interface Props {
  /** Whether the page shows less than every call of the longest range. */
  isFiltered: boolean;
  onShowAll: () => void;
}

export function NoCalls({ isFiltered, onShowAll }: Props) {
  const actions = (
    <>
      {isFiltered && <Button onClick={onShowAll}>Show all calls</Button>}
      <ButtonLink href="/playground">Open the Playground</ButtonLink>
    </>
  );
  return (
    <EmptyState title={isFiltered ? "No calls match" : "No calls yet"} icon={<Inbox />} action={actions}>
      {isFiltered && "Try a longer range or fewer filters. "}A call shows here once it has reached a provider.
    </EmptyState>
  );
}
