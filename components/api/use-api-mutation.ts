import { useMutation, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { useOrganization } from "@/components/shell/organization";
import { api, type ApiRequest } from "./client";

interface Options<Result> {
  /** Shown as a toast. */
  success?: string;
  onSuccess?: (result: Result) => void;
}

export function useApiMutation<Input = void, Result = unknown>(
  toRequest: (input: Input) => ApiRequest,
  { success, onSuccess }: Options<Result> = {},
) {
  const { id: orgId } = useOrganization();
  const queryClient = useQueryClient();
  const mutation = useMutation({
    mutationFn: (input: Input) => {
      const request = toRequest(input);
      return api<Result>({ method: "POST", ...request, params: { orgId, ...request.params } });
    },
    onSuccess: (result) => {
      if (success) toast.success(success);
      onSuccess?.(result);
    },
    // Also after a refusal: a 409 usually means that the page shows an outdated row.
    onSettled: () => queryClient.invalidateQueries(),
  });

  /** For a control with no form or dialog around it to show the error. */
  function mutate(input: Input) {
    mutation.mutateAsync(input).catch((error: Error) => toast.error(error.message));
  }

  return { ...mutation, mutate };
}
