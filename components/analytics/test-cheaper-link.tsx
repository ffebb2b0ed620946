import { FlaskConical } from "lucide-react";
import { newTestHref } from "@/components/ab-tests/addresses";
import { WriteLink } from "@/components/shell/write-button";
import type { Directory } from "./use-directory";

export function TestCheaperLink({ model, directory }: { model: string; directory: Directory }) {
  const isListed = directory.findModel(model) !== undefined;
  return (
    <WriteLink
      size="sm"
      icon={<FlaskConical />}
      href={newTestHref({ model })}
      disabledReason={isListed ? null : "This model is no longer in the catalogue."}
    >
      Test a cheaper model
    </WriteLink>
  );
}
