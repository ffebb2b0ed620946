-- AlterTable
ALTER TABLE "jobs" ADD COLUMN     "seen_mark" BIGINT;

-- CreateIndex
CREATE INDEX "usage_totals_of_key_idx" ON "usage_totals"("organization_id", "key_id", "period_start") WHERE (by_key AND (grain = 'day'::splitlane.grain));

-- CreateIndex
CREATE INDEX "usage_totals_of_team_idx" ON "usage_totals"("organization_id", "team_id", "period_start") WHERE (by_key AND (grain = 'day'::splitlane.grain));
