import { useFormContext, useFormState } from "react-hook-form";
import { Field } from "@/components/ui/field";
import { Input } from "@/components/ui/input";

export interface Credentials {
  email: string;
  password: string;
}

const LENGTH_MESSAGE = "Use 8 to 72 characters.";

const NEW_PASSWORD_RULES = {
  required: "Choose a password.",
  minLength: { value: 8, message: LENGTH_MESSAGE },
  maxLength: { value: 72, message: LENGTH_MESSAGE },
};

export function EmailField({ readOnly }: { readOnly?: boolean }) {
  const { register } = useFormContext<Credentials>();
  const { errors } = useFormState<Credentials>();
  return (
    <Field label="Email" error={errors.email?.message}>
      <Input
        type="email"
        autoComplete="username"
        readOnly={readOnly}
        {...register("email", { required: "Enter your email address." })}
      />
    </Field>
  );
}

export function PasswordField({ isNew }: { isNew?: boolean }) {
  const { register } = useFormContext<Credentials>();
  const error = useFormState<Credentials>().errors.password?.message;
  const rules = isNew ? NEW_PASSWORD_RULES : { required: "Enter your password." };
  return (
    <Field label="Password" hint={isNew && !error && "8 to 72 characters."} error={error}>
      <Input
        type="password"
        autoComplete={isNew ? "new-password" : "current-password"}
        {...register("password", rules)}
      />
    </Field>
  );
}
