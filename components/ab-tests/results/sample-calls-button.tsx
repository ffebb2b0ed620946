import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Send } from "lucide-react";
import { toast } from "sonner";
import { useDirectory } from "@/components/analytics/use-directory";
import { requestedModel } from "@/components/playground/playground-calls";
import { usePromptVariables } from "@/components/playground/use-prompt-variables";
import { useOrganization } from "@/components/shell/organization";
import { WriteButton } from "@/components/shell/write-button";
import type { AbTest } from "@/lib/stored-tests/schema";
import { sendSampleCalls } from "./sample-calls";

/** Only where every model is simulated, so that it can neither spend money nor mix into real evidence. */
export function SampleCallsButton({ test }: { test: AbTest }) {
  const { id: orgId } = useOrganization();
  const queryClient = useQueryClient();
  const directory = useDirectory();
  const variables = usePromptVariables(test.variants);
  const sending = useMutation({
    mutationFn: () => sendSampleCalls(orgId, test, variables.names),
    onError: (error) => toast.error(error.message),
    onSettled: () => queryClient.invalidateQueries(),
  });
  const models = [requestedModel(test), ...test.variants.map(({ model }) => model)];
  if (test.status !== "running" || test.shadowed_by || !models.every(directory.isSimulated)) return null;
  return (
    <WriteButton
      icon={<Send />}
      pending={sending.isPending || variables.isPending}
      onClick={() => sending.mutate()}
    >
      Send simulated calls
    </WriteButton>
  );
}
