export const THEME_COOKIE = "splitlane-theme";

const ONE_YEAR_SECONDS = 365 * 24 * 60 * 60;

export type Theme = "system" | "light" | "dark";

export function parseTheme(value: string | undefined): Theme {
  return value === "light" || value === "dark" ? value : "system";
}

/** A cookie lets the server render the chosen theme, so no inline script is needed to avoid a flash. */
export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${ONE_YEAR_SECONDS}; samesite=lax`;
}
