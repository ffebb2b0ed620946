import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./badge";

const TONES = {
  neutral: { Icon: Info, className: "bg-subtle text-muted" },
  info: { Icon: Info, className: "bg-accent-soft text-accent" },
  good: { Icon: CircleCheck, className: "bg-good-soft text-good" },
  warn: { Icon: TriangleAlert, className: "bg-warn-soft text-warn" },
  bad: { Icon: CircleAlert, className: "bg-bad-soft text-bad" },
};

interface Props {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Banner({ tone = "info", title, action, children }: Props) {
  const { Icon, className } = TONES[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx(
        "flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border border-current/20 px-3.5 py-2.5",
        className,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-64 gap-2.5">
        <Icon className="mt-0.5 size-4 shrink-0" />
        <div className="min-w-0 text-ink">
          {title && <p className="font-medium">{title}</p>}
          {children}
        </div>
      </div>
      {action}
    </div>
  );
}
