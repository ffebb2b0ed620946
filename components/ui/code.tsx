import clsx from "clsx";
import type { ReactNode } from "react";
import { CopyButton } from "./copy-button";

export function Code({ children }: { children: ReactNode }) {
  return <code className="rounded-sm bg-subtle px-1 py-0.5 font-mono text-xs text-ink">{children}</code>;
}

export function CodeBlock({ code, label, wrap }: { code: string; label: string; wrap?: boolean }) {
  return (
    <div className="flex min-w-0 items-start rounded-lg border bg-canvas">
      <pre
        role="group"
        aria-label={label}
        tabIndex={0}
        className={clsx(
          "max-h-96 min-w-0 flex-1 overflow-auto rounded-lg p-3 font-mono text-xs/5",
          wrap && "whitespace-pre-wrap",
        )}
      >
        <code>{code}</code>
      </pre>
      <div className="flex p-2">
        <CopyButton text={code} label={`Copy ${label}`} />
      </div>
    </div>
  );
}
