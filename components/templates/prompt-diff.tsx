import { diffWordsWithSpace } from "diff";
import { useMemo } from "react";

/** Past this many changed words, two prompts have little in common, and comparing them is slow. */
const MAX_EDITS = 2000;

export function PromptDiff({ before, after }: { before: string; after: string }) {
  const found = useMemo(
    () => diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS }),
    [before, after],
  );
  const changes = found ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return (
    <p
      aria-label="Prompt text"
      role="group"
      className="rounded-lg border bg-canvas p-3 font-mono text-xs/5 whitespace-pre-wrap"
    >
      {changes.map(({ value, added, removed }, index) => {
        if (added)
          return (
            <ins key={index} className="bg-good-soft text-good">
              {value}
            </ins>
          );
        return removed ? (
          <del key={index} className="bg-bad-soft text-bad">
            {value}
          </del>
        ) : (
          value
        );
      })}
    </p>
  );
}
