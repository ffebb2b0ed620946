"use client";

import { useForm, type FieldValues } from "react-hook-form";
import { FormDialog, type FormDialogProps } from "./form-dialog";

interface Props extends Omit<FormDialogProps<FieldValues>, "form" | "onSubmit" | "submitLabel"> {
  confirmLabel: string;
  onConfirm: () => unknown;
}

export function ConfirmDialog({ confirmLabel, onConfirm, ...rest }: Props) {
  const form = useForm();
  return <FormDialog form={form} submitLabel={confirmLabel} onSubmit={() => onConfirm()} {...rest} />;
}
