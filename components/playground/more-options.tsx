import { useFormContext, useFormState } from "react-hook-form";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Input, Select, Textarea } from "@/components/ui/input";
import { PlaygroundCall } from "@/lib/playground/schema";
import type { PromptTemplate } from "@/lib/prompts/schema";
import type { PlaygroundValues } from "./playground-calls";

function checkTokenLimit(text: string) {
  const isValid = text.trim() === "" || PlaygroundCall.shape.max_tokens.safeParse(Number(text)).success;
  return isValid || "Enter a whole number from 1 to 1,000,000.";
}

export function MoreOptions({ templates }: { templates: PromptTemplate[] }) {
  const { register } = useFormContext<PlaygroundValues>();
  const limitError = useFormState<PlaygroundValues>().errors.max_tokens?.message;
  const published = templates.filter((template) => template.active_version_id !== null);
  return (
    <Disclosure summary="System prompt, template and token limit" defaultOpen={limitError ? true : undefined}>
      <Field label="System prompt" optional>
        <Textarea rows={2} {...register("system")} />
      </Field>
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <Field label="Template" optional hint="Its published version. A variant's own prompt comes first.">
          <Select {...register("prompt_template_id")}>
            <option value="">None</option>
            {published.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Token limit" optional error={limitError}>
          <Input inputMode="numeric" {...register("max_tokens", { validate: checkTokenLimit })} />
        </Field>
      </div>
    </Disclosure>
  );
}
