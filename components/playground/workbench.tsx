import { useMutation } from "@tanstack/react-query";
import { newTestHref } from "@/components/ab-tests/addresses";
import { useDirectory } from "@/components/analytics/use-directory";
import { api } from "@/components/api/client";
import { useUrlState } from "@/components/api/use-url-state";
import { useOrganization } from "@/components/shell/organization";
import { WriteLink } from "@/components/shell/write-button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Segmented } from "@/components/ui/segmented";
import type { AbTest } from "@/lib/stored-tests/schema";
import type { Model } from "@/lib/catalog/schema";
import type { Key } from "@/lib/keys/schema";
import type { PlaygroundCall, PlaygroundReply } from "@/lib/playground/schema";
import { PlaygroundForm } from "./playground-form";
import { type Exchange, ReplyCard } from "./reply-card";

const MODES = [
  { value: "single", label: "One call" },
  { value: "compare", label: "Side by side" },
];

function NoTests() {
  return (
    <EmptyState title="No test to compare" action={<WriteLink href={newTestHref()}>Create a test</WriteLink>}>
      Side by side sends one prompt to every variant of a test. A draft will do.
    </EmptyState>
  );
}

export function Workbench({ keys, models, tests }: { keys: Key[]; models: Model[]; tests: AbTest[] }) {
  const { id: orgId } = useOrganization();
  const directory = useDirectory();
  const [address, update] = useUrlState({ mode: "single", test_id: "" });
  const isComparing = address.mode === "compare";
  const compared = isComparing ? (tests.find(({ id }) => id === address.test_id) ?? tests[0]) : undefined;

  async function exchange(call: PlaygroundCall): Promise<Exchange> {
    const request = { method: "POST", path: "/api/playground", params: { orgId }, body: call } as const;
    return { call, reply: await api<PlaygroundReply>(request) };
  }
  const sending = useMutation({ mutationFn: (calls: PlaygroundCall[]) => Promise.all(calls.map(exchange)) });

  function change(changes: Partial<typeof address>) {
    sending.reset();
    update(changes);
  }

  return (
    <>
      <Segmented
        label="Mode"
        value={isComparing ? "compare" : "single"}
        options={MODES}
        onChange={(mode) => change({ mode })}
      />
      <Card>
        {isComparing && !compared ? (
          <NoTests />
        ) : (
          <PlaygroundForm
            keys={keys}
            models={models}
            tests={tests}
            compared={compared}
            onCompare={(test_id) => change({ test_id })}
            onSend={sending.mutateAsync}
          />
        )}
      </Card>
      <div aria-live="polite" className="grid grid-cols-[repeat(auto-fit,minmax(min(20rem,100%),1fr))] gap-4">
        {sending.data?.map(({ call, reply }) => (
          <ReplyCard key={reply.request_id} call={call} reply={reply} directory={directory} />
        ))}
      </div>
    </>
  );
}
