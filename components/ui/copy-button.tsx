"use client";

import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { Button } from "./button";

const CONFIRMATION_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), CONFIRMATION_MS);
    } catch {
      // Browsers offer the clipboard only over HTTPS and on localhost.
      toast.error("The browser did not allow copying. Select the text and copy it by hand.");
    }
  }

  return (
    <span className="relative inline-flex align-middle">
      <Button
        variant="ghost"
        size="icon"
        aria-label={label}
        onClick={copy}
        icon={copied ? <Check className="text-good" /> : <Copy />}
      />
      <span aria-live="polite" className="sr-only">
        {copied && "Copied"}
      </span>
    </span>
  );
}
