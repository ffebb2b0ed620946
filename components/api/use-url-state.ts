import { useSearchParams } from "next/navigation";

/** Filters kept in the query string. A value equal to its default is left out of the address. */
export function useUrlState<Name extends string>(defaults: Record<Name, string>) {
  const searchParams = useSearchParams();
  const names = Object.keys(defaults) as Name[];

  const state = { ...defaults };
  for (const name of names) state[name] = searchParams.get(name) ?? defaults[name];

  function update(changes: Partial<Record<Name, string>>) {
    const url = new URL(window.location.href);
    for (const name of names) {
      const value = changes[name];
      if (value === defaults[name]) url.searchParams.delete(name);
      else if (value !== undefined) url.searchParams.set(name, value);
    }
    window.history.replaceState(null, "", url);
  }

  return [state, update] as const;
}
