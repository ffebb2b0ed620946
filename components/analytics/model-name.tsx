import { Badge } from "@/components/ui/badge";
import type { Model } from "@/lib/catalog/schema";
import type { Directory } from "./use-directory";

/** For lists and legends, where a badge cannot go. */
export function modelText({ name, provider_kind }: Model): string {
  return provider_kind === "simulated" && !/simulated/i.test(name) ? `${name} (simulated)` : name;
}

export function ModelName({ name, directory }: { name: string; directory: Directory }) {
  return (
    <span className="inline-flex max-w-full min-w-0 items-center gap-1.5 align-top">
      <span title={name} className="truncate">
        {name}
      </span>
      {directory.isSimulated(name) && <Badge>Simulated</Badge>}
    </span>
  );
}
