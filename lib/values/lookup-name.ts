/** Model names are matched without regard to letter case or stray spaces. */
export const lookupName = (name: string): string => name.trim().toLowerCase();
