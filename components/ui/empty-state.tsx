import type { ReactNode } from "react";

interface Props {
  title: string;
  icon?: ReactNode;
  action?: ReactNode;
  /** What to do next. */
  children: ReactNode;
}

export function EmptyState({ title, icon, action, children }: Props) {
  return (
    <div className="flex flex-col items-center px-4 py-12 text-center">
      {icon && (
        <div className="mb-3 rounded-lg border bg-subtle p-2.5 text-muted [&_svg]:size-4.5">{icon}</div>
      )}
      <p className="font-semibold">{title}</p>
      <p className="mt-1 max-w-sm text-muted">{children}</p>
      {action && <div className="mt-4 flex max-w-full flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}
