-- From here on, migrations hold tables only. Functions are installed from the .sql files under lib/.

DROP FUNCTION record_feedback, fold_totals, fold_units, fold_variants, fold_usage, unit_metrics, lock_totals,
  record_calls, settle_calls, admit_calls, lock_accounts, current_minute, spent_in_period, budget_period_start;
DROP TYPE feedback_item, counted_call, settlement, admission;

-- A call's purpose and attempts. This reads the table once, and rewrites only the playground's rows.

CREATE TYPE "purpose" AS ENUM ('traffic', 'playground');
ALTER TABLE "requests" ADD COLUMN "purpose" "purpose" NOT NULL DEFAULT 'traffic', ADD COLUMN "attempts" JSONB;
ALTER TABLE "requests" DISABLE TRIGGER immutable;
UPDATE "requests" SET purpose = 'playground' WHERE playground;
ALTER TABLE "requests" ENABLE TRIGGER immutable;
ALTER TABLE "requests" DROP COLUMN "playground";

-- The queues.

ALTER TABLE "pending_batches" ADD COLUMN "unit_digests" UUID[];
UPDATE "pending_batches" p SET unit_digests = ARRAY(
  SELECT r.unit_digest FROM "requests" r
  WHERE r.organization_id = p.organization_id AND r.id = ANY (p.request_ids) AND r.unit_digest IS NOT NULL
);

CREATE TABLE "pending_feedback" (
    "organization_id" UUID NOT NULL,
    "id" BIGSERIAL NOT NULL,
    "subject_id" UUID NOT NULL,
    "metric" TEXT NOT NULL,
    "value" DECIMAL NOT NULL,
    "test_id" UUID,
    "variant_name" TEXT,
    "unit_digest" UUID,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "pending_feedback_pkey" PRIMARY KEY ("organization_id","id")
);

-- Jobs take over the notices that are still to be sent, and the monitor's rounds. A completed test gets
-- one check too, which stores its analysis.

CREATE TABLE "jobs" (
    "kind" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "organization_id" UUID,
    "run_at" TIMESTAMPTZ(3) NOT NULL,
    "again_at" TIMESTAMPTZ(3),
    "lease" UUID,
    "attempts" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "jobs_pkey" PRIMARY KEY ("kind","subject")
);
CREATE INDEX "jobs_kind_run_at_idx" ON "jobs"("kind", "run_at");

INSERT INTO "jobs" (kind, subject, organization_id, run_at, attempts)
SELECT 'deliver_notice', id::text, organization_id, send_at, attempts FROM "notices" WHERE send_at IS NOT NULL;
ALTER TABLE "notices" DROP COLUMN "send_at";

INSERT INTO "jobs" (kind, subject, organization_id, run_at)
SELECT 'check_test', id::text, organization_id, now() FROM "ab_tests" WHERE status <> 'draft';
ALTER TABLE "ab_tests" DROP COLUMN "checked_at";

-- What a test keeps for itself: its metrics, its final analysis and its active periods.

ALTER TABLE "ab_tests" ADD COLUMN "metric_definitions" JSONB NOT NULL DEFAULT '[]';
UPDATE "ab_tests" t SET metric_definitions = (
  SELECT coalesce(jsonb_agg(m), '[]') FROM (
    SELECT name, kind, better, scope, missing FROM "metrics" WHERE organization_id = t.organization_id
  ) m
) WHERE status <> 'draft';

CREATE TABLE "final_analyses" (
    "test_id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "analysis" JSONB NOT NULL,

    CONSTRAINT "final_analyses_pkey" PRIMARY KEY ("test_id")
);
ALTER TABLE "final_analyses" ADD CONSTRAINT "final_analyses_test_id_fkey" FOREIGN KEY ("test_id") REFERENCES "ab_tests"("id") ON DELETE CASCADE ON UPDATE CASCADE;

CREATE TABLE "active_periods" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "test_id" UUID NOT NULL,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "ended_at" TIMESTAMPTZ(3),

    CONSTRAINT "active_periods_pkey" PRIMARY KEY ("id")
);
CREATE INDEX "active_periods_organization_id_test_id_idx" ON "active_periods"("organization_id", "test_id");
ALTER TABLE "active_periods" ADD CONSTRAINT "active_periods_test_id_fkey" FOREIGN KEY ("test_id") REFERENCES "ab_tests"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- The periods so far come from the audit trail. A test that took over from a stopped one began stopped.
WITH switches AS (
  SELECT organization_id, test_id, created_at AS at, action, action <> 'pause' AS active FROM "audit_events" WHERE action IN ('start', 'pause', 'freeze')
), events AS (
  SELECT test_id, at, active, 1 AS turn FROM switches
  UNION ALL
  SELECT t.id, t.started_at, t.previous_test_id IS NULL OR NOT coalesce(
    (SELECT s.action = 'start' FROM switches s WHERE s.organization_id = t.organization_id AND s.test_id = t.id ORDER BY s.at LIMIT 1),
    t.status = 'paused' AND NOT t.frozen
  ), 0 FROM "ab_tests" t WHERE t.started_at IS NOT NULL
), spans AS (
  SELECT *, lead(at) OVER (PARTITION BY test_id ORDER BY turn, at) AS next_at FROM events
)
INSERT INTO "active_periods" (id, organization_id, test_id, started_at, ended_at)
SELECT gen_random_uuid(), t.organization_id, t.id, s.at, coalesce(s.next_at, t.completed_at)
FROM spans s JOIN "ab_tests" t ON t.id = s.test_id WHERE s.active;

-- The trail does not say since when a test has had no way to get calls. Its last result is the best sign.
UPDATE "active_periods" p SET ended_at = greatest(
  p.started_at, (SELECT r.created_at FROM "requests" r WHERE r.test_id = t.id ORDER BY r.id DESC LIMIT 1)
)
FROM "ab_tests" t JOIN "organizations" o ON o.id = t.organization_id
WHERE p.test_id = t.id AND p.ended_at IS NULL AND (NOT o.prompts_enabled OR t.traffic_percentage = 0 OR EXISTS (
  SELECT FROM "ab_tests" ahead
  WHERE ahead.organization_id = t.organization_id AND (ahead.status = 'running' OR ahead.frozen)
    AND ahead.precedence < t.precedence AND (ahead.model IS NULL OR lower(ahead.model) = lower(t.model))
));
