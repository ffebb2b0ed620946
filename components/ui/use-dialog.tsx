import { type ReactNode, useState } from "react";

/** For a view with several dialogs, of which one is open at a time. */
export function useDialog() {
  const [dialog, setDialog] = useState<ReactNode>(null);
  return { dialog, open: setDialog, close: () => setDialog(null) };
}
