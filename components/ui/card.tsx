import clsx from "clsx";
import type { ReactNode } from "react";

interface Props {
  title?: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding, for a table or list that runs from edge to edge. */
  flush?: boolean;
  footer?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Card({ title, description, actions, flush, footer, className, children }: Props) {
  return (
    <section className={clsx("flex min-w-0 flex-col rounded-lg border bg-surface", className)}>
      {title && (
        <div
          className={clsx("flex flex-wrap items-center gap-x-4 gap-y-2 px-4 pt-3", flush && "border-b pb-3")}
        >
          <div className="min-w-0 flex-1 basis-48">
            <h2 className="font-semibold">{title}</h2>
            {description && <p className="text-muted">{description}</p>}
          </div>
          {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
        </div>
      )}
      <div className={clsx("flex flex-1 flex-col", !flush && "gap-4 p-4")}>{children}</div>
      {footer && (
        <div className="flex flex-wrap items-center justify-end gap-2 border-t px-4 py-2.5">{footer}</div>
      )}
    </section>
  );
}
