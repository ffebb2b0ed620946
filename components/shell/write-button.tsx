"use client";

import { Button, ButtonLink, type ButtonLinkProps, type ButtonProps } from "@/components/ui/button";
import { useOrganization } from "./organization";

export function WriteButton({ disabledReason, ...rest }: ButtonProps) {
  const { readOnlyReason } = useOrganization();
  return <Button {...rest} disabledReason={readOnlyReason ?? disabledReason} />;
}

export function WriteLink({ disabledReason, ...rest }: ButtonLinkProps) {
  const { readOnlyReason } = useOrganization();
  return <ButtonLink {...rest} disabledReason={readOnlyReason ?? disabledReason} />;
}
