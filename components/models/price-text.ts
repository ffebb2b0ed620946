import { formatDollars } from "@/components/format/numbers";
import type { Pricing } from "@/lib/catalog/schema";

export const priceText = (price: Pricing | null): string =>
  price ? `${formatDollars(price.input)} in, ${formatDollars(price.output)} out` : "no price";
