"use client";

import type { ReactNode, SyntheticEvent } from "react";
import { FormProvider, useFormState, type FieldValues, type UseFormReturn } from "react-hook-form";
import { errorMessage } from "@/components/api/client";
import { Banner } from "./banner";
import { Button, type ButtonProps } from "./button";
import { useHydrated } from "./use-hydrated";

export interface FormProps<Values extends FieldValues> {
  form: UseFormReturn<Values>;
  /** Runs with valid values. What it throws is shown by FormError. */
  onSubmit: (values: Values) => unknown;
  className?: string;
  children?: ReactNode;
}

export function Form<Values extends FieldValues>(props: FormProps<Values>) {
  const { form, onSubmit, className = "flex flex-col gap-4", children } = props;

  async function submit(values: Values) {
    try {
      await onSubmit(values);
    } catch (error) {
      form.setError("root", { message: errorMessage(error) });
    }
  }

  function handleSubmit(event: SyntheticEvent) {
    // React bubbles events out of portals, so a dialog's form would also submit the form behind it.
    event.stopPropagation();
    void form.handleSubmit(submit)(event);
  }

  // The method keeps passwords out of the address if the browser submits before scripts load.
  return (
    <FormProvider {...form}>
      <form method="post" noValidate onSubmit={handleSubmit} className={className}>
        {children}
      </form>
    </FormProvider>
  );
}

export function FormError() {
  const message = useFormState().errors.root?.message;
  return message ? <Banner tone="bad">{message}</Banner> : null;
}

export function SubmitButton({ pending, disabled, ...rest }: ButtonProps) {
  const { isSubmitting } = useFormState();
  const hydrated = useHydrated();
  return (
    <Button
      type="submit"
      variant="primary"
      pending={isSubmitting || pending}
      disabled={disabled || !hydrated}
      {...rest}
    />
  );
}
