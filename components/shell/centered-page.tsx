import type { ReactNode } from "react";
import { Logo } from "./logo";

interface Props {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

export function CenteredPage({ title, description, footer, children }: Props) {
  return (
    <main className="mx-auto flex min-h-dvh max-w-104 flex-col items-center gap-6 px-4 pt-[14vh] pb-10">
      <Logo />
      <div className="flex w-full flex-col gap-4 rounded-xl border bg-surface p-6 shadow-xs">
        <div>
          <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {children}
      </div>
      {footer && <p className="text-center text-muted">{footer}</p>}
    </main>
  );
}
