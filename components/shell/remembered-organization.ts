const STORAGE_KEY = "splitlane-organization";

export function recallOrganization(): string | null {
  try {
    return window.localStorage.getItem(STORAGE_KEY);
  } catch {
    // There is no storage on the server, and a browser may block it.
    return null;
  }
}

export function rememberOrganization(id: string): void {
  try {
    window.localStorage.setItem(STORAGE_KEY, id);
  } catch {
    // Without storage, the choice lasts until the page reloads.
  }
}
