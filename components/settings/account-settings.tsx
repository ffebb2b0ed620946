import { useForm } from "react-hook-form";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { useOrganization } from "@/components/shell/organization";
import { Card } from "@/components/ui/card";
import { Form, FormError, SubmitButton } from "@/components/ui/form";
import { FieldRow, TextField } from "@/components/ui/form-fields";
import type { PasswordChange } from "@/lib/auth/schema";

export function AccountSettings() {
  const { user } = useOrganization();
  const form = useForm<PasswordChange>({ defaultValues: { current_password: "", new_password: "" } });

  async function change(body: PasswordChange) {
    await api({ method: "POST", path: "/api/auth/password", body });
    form.reset();
    toast.success("Your password is changed");
  }

  return (
    <Form form={form} onSubmit={change}>
      <Card
        title="Password"
        description={`For ${user.email}. Changing it signs you out everywhere else.`}
        footer={<SubmitButton variant="secondary">Change password</SubmitButton>}
      >
        <input type="text" autoComplete="username" value={user.email} readOnly hidden />
        <FieldRow>
          <TextField
            name="current_password"
            label="Current password"
            type="password"
            autoComplete="current-password"
          />
          <TextField
            name="new_password"
            label="New password"
            type="password"
            autoComplete="new-password"
            hint="8 to 72 characters."
          />
        </FieldRow>
        <FormError />
      </Card>
    </Form>
  );
}
