"use client";

import { useApiMutation } from "@/components/api/use-api-mutation";
import { useApiQuery } from "@/components/api/use-api-query";
import { useOrganization } from "@/components/shell/organization";
import { WriteButton } from "@/components/shell/write-button";
import { Banner } from "@/components/ui/banner";
import { Switch } from "@/components/ui/switch";
import { takesCalls } from "@/lib/stored-tests/lifecycle";
import type { AbTest } from "@/lib/stored-tests/schema";
import type { Organization } from "@/lib/organizations/schema";

function usePromptsSwitch() {
  const query = useApiQuery<Organization>("/api/organization", {}, { live: true });
  const change = useApiMutation((prompts_enabled: boolean) => ({
    method: "PATCH",
    path: "/api/organization",
    body: { prompts_enabled },
  }));
  return { isOn: query.data?.prompts_enabled, change };
}

export function PromptsSwitch() {
  const { readOnlyReason } = useOrganization();
  const { isOn, change } = usePromptsSwitch();
  if (isOn === undefined) return null;
  return <Switch label="Prompts" checked={isOn} onChange={change.mutate} disabledReason={readOnlyReason} />;
}

export function PromptsOffBanner({ tests }: { tests: AbTest[] }) {
  const { isOn, change } = usePromptsSwitch();
  if (isOn !== false || !tests.some((test) => takesCalls(test) || test.rollout_active)) return null;
  return (
    <Banner
      tone="warn"
      title="Prompts is off"
      action={
        <WriteButton size="sm" pending={change.isPending} onClick={() => change.mutate(true)}>
          Turn on
        </WriteButton>
      }
    >
      Running tests and rollouts get no traffic. Every call is served as it was sent.
    </Banner>
  );
}
