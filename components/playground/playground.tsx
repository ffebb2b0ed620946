"use client";

import { SquareTerminal } from "lucide-react";
import { useApiQuery } from "@/components/api/use-api-query";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { QueryView } from "@/components/ui/query-view";
import type { ListedTest } from "@/lib/ab-tests/report-schema";
import type { Model } from "@/lib/catalog/schema";
import type { Key } from "@/lib/keys/schema";
import { Workbench } from "./workbench";

const usable = (keys: Key[]) => keys.filter((key) => key.revoked_at === null);

function Needs({ thing, page, href }: { thing: string; page: string; href: string }) {
  return (
    <Card>
      <EmptyState
        title={`The Playground needs a ${thing}`}
        icon={<SquareTerminal />}
        action={<ButtonLink href={href}>Go to {page}</ButtonLink>}
      >
        Its calls go through the gateway like any other. Add a {thing}, then come back.
      </EmptyState>
    </Card>
  );
}

export function Playground() {
  const modelsQuery = useApiQuery<Model[]>("/api/models");
  const keysQuery = useApiQuery<Key[]>("/api/keys");
  const testsQuery = useApiQuery<ListedTest[]>("/api/ab-tests");
  return (
    <>
      <PageHeader
        title="Playground"
        description="Call the gateway as one of your keys, or send one prompt to every variant of a test."
      />
      <QueryView query={modelsQuery} empty={<Needs thing="model" page="Models" href="/models" />}>
        {(models) => (
          <QueryView
            query={keysQuery}
            isEmpty={(keys) => usable(keys).length === 0}
            empty={<Needs thing="key" page="Keys" href="/keys" />}
          >
            {(keys) => (
              <QueryView query={testsQuery}>
                {(tests) => <Workbench keys={usable(keys)} models={models} tests={tests} />}
              </QueryView>
            )}
          </QueryView>
        )}
      </QueryView>
    </>
  );
}
