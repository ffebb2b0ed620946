import { useQueries } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { useOrganization } from "@/components/shell/organization";
import type { Variant } from "@/lib/stored-tests/schema";
import type { PromptVersion } from "@/lib/prompts/schema";

export type PromptChoice = Pick<Variant, "prompt_template_id" | "prompt_version_id">;

/** The variables that these prompt versions need between them. */
export function usePromptVariables(prompts: readonly PromptChoice[]) {
  const { id: orgId } = useOrganization();
  const templateIds = new Set(prompts.flatMap((prompt) => prompt.prompt_template_id ?? []));
  const queries = useQueries({
    queries: [...templateIds].map((id) => ({
      queryKey: [orgId, "prompt versions", id],
      queryFn: () => api<PromptVersion[]>({ path: `/api/prompts/${id}/versions`, params: { orgId } }),
    })),
  });

  const versions = queries.flatMap((query) => query.data ?? []);
  const used = versions.filter(({ id }) => prompts.some((prompt) => prompt.prompt_version_id === id));
  return {
    names: [...new Set(used.flatMap((version) => version.variables))],
    isPending: queries.some((query) => query.isPending),
  };
}
