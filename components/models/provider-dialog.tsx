import { useState } from "react";
import { useForm, useWatch } from "react-hook-form";
import { saveRequest } from "@/components/api/request-dialogs";
import { useApiMutation } from "@/components/api/use-api-mutation";
import { Banner } from "@/components/ui/banner";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import { SelectField, TextField } from "@/components/ui/form-fields";
import type { Provider, ProviderKind } from "@/lib/catalog/schema";
import { ImportDialog } from "./import-dialog";
import { PRESETS } from "./presets";

interface Values {
  preset: string;
  name: string;
  base_url: string;
  api_key: string;
}

interface Props {
  provider?: Provider;
  /** The preset that is chosen at first. */
  kind?: ProviderKind;
  onClose: () => void;
}

/** Saves a provider, then checks its connection by listing its models. */
export function ProviderDialog({ provider, kind: firstKind, onClose }: Props) {
  const first = PRESETS.find(({ kind }) => kind === firstKind) ?? PRESETS[0];
  const [saved, setSaved] = useState(provider);
  const [isImporting, setIsImporting] = useState(false);
  const { name, base_url } = provider ?? first;
  const form = useForm<Values>({
    defaultValues: { preset: String(PRESETS.indexOf(first)), name, base_url: base_url ?? "", api_key: "" },
  });
  const preset = PRESETS[Number(useWatch({ control: form.control, name: "preset" }))] ?? first;
  const kind = saved?.kind ?? preset.kind;
  const save = useApiMutation(
    (values: Values) => ({
      ...saveRequest("/api/providers", saved),
      body: {
        name: values.name,
        kind,
        base_url: values.base_url || undefined,
        api_key: values.api_key.trim() || undefined,
      },
    }),
    { onSuccess: (row: Provider) => setSaved(row) },
  );

  function choose(index: string) {
    const chosen = PRESETS[Number(index)] ?? first;
    // A key typed for one vendor must not go to another.
    form.reset({ preset: index, name: chosen.name, base_url: chosen.base_url, api_key: "" });
  }

  async function submit(values: Values) {
    await save.mutateAsync(values);
    setIsImporting(true);
  }

  if (saved && isImporting)
    return <ImportDialog provider={saved} onEdit={() => setIsImporting(false)} onClose={onClose} />;
  return (
    <Dialog title={saved ? "Edit provider" : "Add a provider"} onClose={onClose}>
      <Form form={form} onSubmit={submit}>
        {!saved && (
          <SelectField
            name="preset"
            label="Provider"
            options={PRESETS.map((each, index) => [String(index), each.label ?? each.name])}
            onChoose={choose}
          />
        )}
        <TextField name="name" label="Name" />
        {kind === "simulated" ? (
          <Banner>
            No model is called. Answers, delays and prices are made up, so that you can try everything.
          </Banner>
        ) : (
          <>
            <TextField
              name="base_url"
              label="Base URL"
              placeholder="https://llm.example.com/v1"
              maxLength={2000}
            />
            <TextField
              name="api_key"
              label="API key"
              type="password"
              autoComplete="new-password"
              maxLength={4000}
              optional={Boolean(saved) || !preset.needsKey}
              hint={
                saved?.has_api_key
                  ? "Leave it empty to keep the stored key. A new address needs it again."
                  : "Stored encrypted, and never shown again."
              }
            />
          </>
        )}
        <FormError />
        <DialogFooter>
          <Button onClick={onClose}>Cancel</Button>
          <SubmitButton>Save and check</SubmitButton>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
