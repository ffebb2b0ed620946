import type { Series } from "@/components/charts/series";
import { formatDollars } from "@/components/format/numbers";
import { modelText } from "@/components/lists/lists";
import { useRow, useRows } from "@/components/lists/use-rows";
import { Banner } from "@/components/ui/banner";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { StatGrid } from "@/components/ui/stat";
import type { Analytics, Grouping } from "@/lib/usage/schema";
import { FallbacksCard } from "./fallbacks-card";
import { type Group, groupName } from "./groups";
import { MeasureChart } from "./measure-chart";
import { MeasureStat } from "./measure-figures";
import { MEASURES } from "./measures";
import { PagedGroups } from "./paged-groups";
import type { Filter } from "./usage-filter";

const ALL_MEASURES = Object.values(MEASURES);

interface Props {
  analytics: Analytics;
  grouping: Grouping;
  filter: Filter;
}

export function UsageReport({ analytics, grouping, filter }: Props) {
  const { totals, groups } = analytics;
  const mixesTests = grouping === "variant" && !filter.test_id;

  const variants = useRow("tests", grouping === "variant" ? filter.test_id : null).row?.variants;
  const models = useRows("models", grouping === "model" ? groups.map(({ id, series }) => series && id) : []);

  function describe(group: Group): Series {
    const model = models.get(group.id).row;
    const name = model ? modelText(model) : groupName(group, grouping);
    if (group.id === null) return { name, color: "var(--color-muted)" };
    const variantIndex = variants?.findIndex((each) => each.name === group.id) ?? -1;
    return variantIndex < 0 ? { name } : { name, variantIndex };
  }

  return (
    <>
      <StatGrid>
        {ALL_MEASURES.map((measure) => (
          <MeasureStat key={measure.label} measure={measure} figures={totals} />
        ))}
      </StatGrid>
      {totals.estimated_cost > 0 && (
        <Banner
          tone="neutral"
          action={
            <ButtonLink size="sm" href="/models">
              Check prices
            </ButtonLink>
          }
        >
          Cost leaves out calls that had no price or no token count. Budgets were charged an estimated{" "}
          {formatDollars(totals.estimated_cost)} for them.
        </Banner>
      )}
      <FallbacksCard fallbacks={analytics.fallbacks} />
      <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
        {ALL_MEASURES.map((measure) => (
          <MeasureChart
            key={measure.label}
            analytics={analytics}
            measure={measure}
            describe={describe}
            className="lg:first:col-span-2"
          />
        ))}
      </div>
      <Card
        flush
        title={`By ${grouping}`}
        description={
          mixesTests
            ? "Variants of different tests that share a name are added together. Choose a test to keep them apart."
            : "Costliest first. A name opens its calls."
        }
      >
        <PagedGroups
          key={JSON.stringify([grouping, filter])}
          firstPage={analytics}
          grouping={grouping}
          measures={ALL_MEASURES}
          filter={filter}
        />
      </Card>
    </>
  );
}
