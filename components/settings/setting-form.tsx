import type { ReactNode } from "react";
import { useForm } from "react-hook-form";
import { useApiMutation } from "@/components/api/use-api-mutation";
import { useOrganization } from "@/components/shell/organization";
import { Card } from "@/components/ui/card";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import type { OrganizationChange } from "@/lib/organizations/schema";

interface Props {
  title: string;
  description: ReactNode;
  value: string;
  /** The change to the organization that a typed value stands for. */
  toChange: (text: string) => OrganizationChange;
  disabledReason?: string | null;
  actions?: ReactNode;
  /** One field, named `value`, and whatever goes with it. */
  children: ReactNode;
}

/** One setting of the organization, saved by itself. */
export function SettingForm({
  title,
  description,
  value,
  toChange,
  disabledReason,
  actions,
  children,
}: Props) {
  const reason = useOrganization().readOnlyReason ?? disabledReason;
  const form = useForm({ values: { value }, resetOptions: { keepDirtyValues: true } });
  const { dirtyFields } = form.formState;
  const save = useApiMutation(
    (body: OrganizationChange) => ({ method: "PATCH", path: "/api/organization", body }),
    { success: "Saved" },
  );

  async function submit(values: { value: string }) {
    await save.mutateAsync(toChange(values.value));
    form.reset(undefined, { keepDirtyValues: false });
  }

  return (
    <Form form={form} onSubmit={submit}>
      <Card
        title={title}
        description={description}
        footer={
          <>
            {actions}
            <SubmitButton
              variant="secondary"
              aria-label={`Save: ${title}`}
              disabledReason={reason ?? (dirtyFields.value ? null : "Nothing has changed.")}
            >
              Save
            </SubmitButton>
          </>
        }
      >
        <fieldset disabled={Boolean(reason)} className="flex min-w-0 flex-col gap-4">
          {children}
        </fieldset>
        <FormError />
      </Card>
    </Form>
  );
}
