CREATE TYPE "role" AS ENUM ('org_admin', 'member');

CREATE TYPE "provider_kind" AS ENUM ('openai', 'anthropic', 'simulated');

CREATE TYPE "token_limit_field" AS ENUM ('max_tokens', 'max_completion_tokens');

CREATE TYPE "budget_period" AS ENUM ('total', 'day', 'month');

CREATE TYPE "prompt_mode" AS ENUM ('prepend', 'replace');

CREATE TYPE "metric_kind" AS ENUM ('rate', 'amount');

CREATE TYPE "metric_direction" AS ENUM ('higher', 'lower');

CREATE TYPE "metric_scope" AS ENUM ('request', 'unit');

CREATE TYPE "missing_value" AS ENUM ('ignore', 'zero');

CREATE TYPE "test_status" AS ENUM ('draft', 'running', 'paused', 'completed');

CREATE TYPE "assignment_unit" AS ENUM ('key', 'end_user', 'custom', 'request');

CREATE TYPE "streaming_policy" AS ENUM ('refuse', 'measure');

CREATE TYPE "outcome" AS ENUM ('success', 'provider_error', 'timeout', 'client_aborted');

CREATE TYPE "grain" AS ENUM ('minute', 'hour', 'day');

CREATE TABLE "installation" (
    "id" INTEGER NOT NULL,
    "secret_check" TEXT NOT NULL,
    "claimed_at" TIMESTAMPTZ(3),

    CONSTRAINT "installation_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "users" (
    "id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "users_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "organizations" (
    "id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "prompts_enabled" BOOLEAN NOT NULL DEFAULT true,
    "blocked_phrases" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "webhook_url_sealed" TEXT,
    "config_version" BIGINT NOT NULL DEFAULT 0,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "organizations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "organization_billing" (
    "organization_id" UUID NOT NULL,
    "owner_user_id" UUID NOT NULL,
    "credit_balance_nanos" BIGINT,
    "held_nanos" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "organization_billing_pkey" PRIMARY KEY ("organization_id")
);

CREATE TABLE "members" (
    "organization_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "role" "role" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "members_pkey" PRIMARY KEY ("organization_id","user_id")
);

CREATE TABLE "invitations" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "role" "role" NOT NULL,
    "token_hash" TEXT NOT NULL,
    "invited_by" UUID NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "invitations_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "teams" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "teams_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "throttles" (
    "name" TEXT NOT NULL,
    "used_at" TIMESTAMPTZ(3)[],

    CONSTRAINT "throttles_pkey" PRIMARY KEY ("name")
);

CREATE TABLE "providers" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "provider_kind" NOT NULL,
    "base_url" TEXT,
    "api_key_sealed" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "providers_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "models" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "provider_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "lookup_name" TEXT NOT NULL,
    "upstream_model" TEXT NOT NULL,
    "pricing" JSONB,
    "fallbacks" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "drop_params" JSONB,
    "token_limit_field" "token_limit_field",
    "timeout_ms" INTEGER,
    "first_byte_timeout_ms" INTEGER,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "models_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "keys" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "team_id" UUID,
    "name" TEXT NOT NULL,
    "key_hash" TEXT NOT NULL,
    "key_hint" TEXT NOT NULL,
    "budget_nanos" BIGINT,
    "budget_period" "budget_period" NOT NULL DEFAULT 'total',
    "rpm" INTEGER,
    "tpm" INTEGER,
    "revoked_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "keys_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "prompt_templates" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "active_version_id" UUID,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "prompt_templates_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "prompt_versions" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "template_id" UUID NOT NULL,
    "version" INTEGER NOT NULL,
    "content" TEXT NOT NULL,
    "mode" "prompt_mode" NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "prompt_versions_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "metrics" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "metric_kind" NOT NULL,
    "better" "metric_direction" NOT NULL,
    "scope" "metric_scope" NOT NULL,
    "missing" "missing_value" NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "metrics_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "ab_tests" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT,
    "model" TEXT,
    "traffic_percentage" DOUBLE PRECISION NOT NULL,
    "variants" JSONB NOT NULL,
    "assignment_unit" "assignment_unit" NOT NULL,
    "streaming" "streaming_policy" NOT NULL,
    "goal" JSONB NOT NULL,
    "status" "test_status" NOT NULL DEFAULT 'draft',
    "frozen" BOOLEAN NOT NULL DEFAULT false,
    "winner" TEXT,
    "rollout_active" BOOLEAN NOT NULL DEFAULT false,
    "previous_test_id" UUID,
    "precedence" UUID NOT NULL,
    "checked_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,
    "started_at" TIMESTAMPTZ(3),
    "completed_at" TIMESTAMPTZ(3),

    CONSTRAINT "ab_tests_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "audit_events" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "test_id" UUID NOT NULL,
    "action" TEXT NOT NULL,
    "user_id" UUID,
    "actor" TEXT NOT NULL,
    "details" JSONB NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "audit_events_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "snapshots" (
    "organization_id" UUID NOT NULL,
    "test_id" UUID NOT NULL,
    "taken_at" TIMESTAMPTZ(3) NOT NULL,
    "units" INTEGER NOT NULL,
    "verdict" TEXT NOT NULL,
    "comparisons" JSONB NOT NULL,

    CONSTRAINT "snapshots_pkey" PRIMARY KEY ("test_id","taken_at")
);

CREATE TABLE "notices" (
    "id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "test_id" UUID NOT NULL,
    "reason" TEXT NOT NULL,
    "payload" JSONB NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "send_at" TIMESTAMPTZ(3),
    "delivered_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "notices_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "requests" (
    "organization_id" UUID NOT NULL,
    "id" UUID NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "cost_nanos" BIGINT,
    "estimate_nanos" BIGINT,
    "key_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "team_id" UUID,
    "test_id" UUID,
    "rollout_id" UUID,
    "unit_digest" UUID,
    "outcome" "outcome" NOT NULL,
    "status_code" INTEGER,
    "latency_ms" INTEGER,
    "ttft_ms" INTEGER,
    "input_tokens" INTEGER,
    "output_tokens" INTEGER,
    "cache_read_tokens" INTEGER,
    "cache_write_tokens" INTEGER,
    "success" BOOLEAN NOT NULL,
    "streamed" BOOLEAN NOT NULL,
    "fallback" BOOLEAN NOT NULL,
    "playground" BOOLEAN NOT NULL,
    "incomplete" BOOLEAN,
    "endpoint" TEXT NOT NULL,
    "requested_model" TEXT NOT NULL,
    "served_model" TEXT NOT NULL,
    "variant_name" TEXT,
    "unit" TEXT,
    "end_user" TEXT,
    "finish_reason" TEXT,
    "provider_response_id" TEXT,

    CONSTRAINT "requests_pkey" PRIMARY KEY ("organization_id","id")
);

CREATE TABLE "pending_batches" (
    "organization_id" UUID NOT NULL,
    "id" BIGSERIAL NOT NULL,
    "request_ids" UUID[],

    CONSTRAINT "pending_batches_pkey" PRIMARY KEY ("organization_id","id")
);

CREATE TABLE "holds" (
    "request_id" UUID NOT NULL,
    "organization_id" UUID NOT NULL,
    "key_id" UUID NOT NULL,
    "amount_nanos" BIGINT NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "holds_pkey" PRIMARY KEY ("request_id")
);

CREATE TABLE "key_meters" (
    "key_id" UUID NOT NULL,
    "period_start" TIMESTAMPTZ(3) NOT NULL DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone,
    "spent_nanos" BIGINT NOT NULL DEFAULT 0,
    "held_nanos" BIGINT NOT NULL DEFAULT 0,
    "window_start" TIMESTAMPTZ(3) NOT NULL DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone,
    "window_requests" INTEGER NOT NULL DEFAULT 0,
    "window_tokens" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "key_meters_pkey" PRIMARY KEY ("key_id")
);

CREATE TABLE "exclusions" (
    "organization_id" UUID NOT NULL,
    "test_id" UUID NOT NULL,
    "reason" TEXT NOT NULL,
    "variant_name" TEXT NOT NULL,
    "calls" BIGINT NOT NULL,

    CONSTRAINT "exclusions_pkey" PRIMARY KEY ("organization_id","test_id","reason","variant_name")
);

CREATE TABLE "feedback" (
    "organization_id" UUID NOT NULL,
    "subject_id" UUID NOT NULL,
    "metric" TEXT NOT NULL,
    "value" DECIMAL NOT NULL,
    "updated_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "feedback_pkey" PRIMARY KEY ("organization_id","subject_id","metric")
);

CREATE TABLE "unit_totals" (
    "test_id" UUID NOT NULL,
    "unit_digest" UUID NOT NULL,
    "calls" BIGINT NOT NULL,
    "priced" BIGINT NOT NULL,
    "cost_nanos" BIGINT NOT NULL,
    "timed" BIGINT NOT NULL,
    "latency_ms" BIGINT NOT NULL,
    "first_tokens" BIGINT NOT NULL,
    "ttft_ms" BIGINT NOT NULL,
    "unanswered" BIGINT NOT NULL,
    "finished" BIGINT NOT NULL,
    "incomplete" BIGINT NOT NULL,
    "variant_name" TEXT NOT NULL,
    "unit" TEXT NOT NULL,

    CONSTRAINT "unit_totals_pkey" PRIMARY KEY ("test_id","unit_digest")
);

CREATE TABLE "unit_feedback" (
    "test_id" UUID NOT NULL,
    "unit_digest" UUID NOT NULL,
    "metric" TEXT NOT NULL,
    "y" DECIMAL NOT NULL,
    "m" BIGINT NOT NULL,

    CONSTRAINT "unit_feedback_pkey" PRIMARY KEY ("test_id","unit_digest","metric")
);

CREATE TABLE "variant_totals" (
    "test_id" UUID NOT NULL,
    "variant_name" TEXT NOT NULL,
    "unkeyed" BOOLEAN NOT NULL,
    "calls" BIGINT NOT NULL DEFAULT 0,
    "units" BIGINT NOT NULL DEFAULT 0,
    "latency_samples" BIGINT NOT NULL DEFAULT 0,
    "latency_ms" BIGINT NOT NULL DEFAULT 0,
    "cost_samples" BIGINT NOT NULL DEFAULT 0,
    "cost_nanos" BIGINT NOT NULL DEFAULT 0,
    "tokens" BIGINT NOT NULL DEFAULT 0,
    "errors" BIGINT NOT NULL DEFAULT 0,
    "aborted" BIGINT NOT NULL DEFAULT 0,
    "fallbacks" BIGINT NOT NULL DEFAULT 0,
    "rated" BIGINT NOT NULL DEFAULT 0,
    "largest_unit_calls" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "variant_totals_pkey" PRIMARY KEY ("test_id","variant_name","unkeyed")
);

CREATE TABLE "metric_sums" (
    "test_id" UUID NOT NULL,
    "variant_name" TEXT NOT NULL,
    "metric" TEXT NOT NULL,
    "n" BIGINT NOT NULL DEFAULT 0,
    "sum_y" DECIMAL NOT NULL DEFAULT 0,
    "sum_m" DECIMAL NOT NULL DEFAULT 0,
    "sum_yy" DECIMAL NOT NULL DEFAULT 0,
    "sum_mm" DECIMAL NOT NULL DEFAULT 0,
    "sum_ym" DECIMAL NOT NULL DEFAULT 0,
    "sum_y_calls" DECIMAL NOT NULL DEFAULT 0,

    CONSTRAINT "metric_sums_pkey" PRIMARY KEY ("test_id","variant_name","metric")
);

CREATE TABLE "latency_buckets" (
    "test_id" UUID NOT NULL,
    "variant_name" TEXT NOT NULL,
    "latency_ms" INTEGER NOT NULL,
    "calls" BIGINT NOT NULL,

    CONSTRAINT "latency_buckets_pkey" PRIMARY KEY ("test_id","variant_name","latency_ms")
);

CREATE TABLE "usage_totals" (
    "organization_id" UUID NOT NULL,
    "grain" "grain" NOT NULL,
    "by_key" BOOLEAN NOT NULL,
    "period_start" TIMESTAMPTZ(3) NOT NULL,
    "key_id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "test_id" UUID NOT NULL,
    "rollout_id" UUID NOT NULL,
    "unkeyed" BOOLEAN NOT NULL,
    "variant_name" TEXT NOT NULL,
    "model" TEXT NOT NULL,
    "calls" BIGINT NOT NULL,
    "errors" BIGINT NOT NULL,
    "unanswered" BIGINT NOT NULL,
    "cost_samples" BIGINT NOT NULL,
    "cost_nanos" BIGINT NOT NULL,
    "estimate_nanos" BIGINT NOT NULL,
    "token_samples" BIGINT NOT NULL,
    "input_tokens" BIGINT NOT NULL,
    "output_tokens" BIGINT NOT NULL,
    "latency_samples" BIGINT NOT NULL,
    "latency_ms" BIGINT NOT NULL,

    CONSTRAINT "usage_totals_pkey" PRIMARY KEY ("organization_id","grain","by_key","period_start","key_id","team_id","test_id","rollout_id","unkeyed","variant_name","model")
);

CREATE INDEX "members_user_id_idx" ON "members"("user_id");

CREATE UNIQUE INDEX "invitations_token_hash_key" ON "invitations"("token_hash");

CREATE UNIQUE INDEX "invitations_organization_id_email_key" ON "invitations"("organization_id", "email");

CREATE UNIQUE INDEX "teams_organization_id_name_key" ON "teams"("organization_id", "name");

CREATE UNIQUE INDEX "providers_organization_id_name_key" ON "providers"("organization_id", "name");

CREATE UNIQUE INDEX "models_organization_id_lookup_name_key" ON "models"("organization_id", "lookup_name");

CREATE UNIQUE INDEX "keys_key_hash_key" ON "keys"("key_hash");

CREATE INDEX "keys_organization_id_idx" ON "keys"("organization_id");

CREATE UNIQUE INDEX "prompt_templates_organization_id_name_key" ON "prompt_templates"("organization_id", "name");

CREATE UNIQUE INDEX "prompt_versions_template_id_version_key" ON "prompt_versions"("template_id", "version");

CREATE UNIQUE INDEX "metrics_organization_id_name_key" ON "metrics"("organization_id", "name");

CREATE UNIQUE INDEX "ab_tests_organization_id_name_key" ON "ab_tests"("organization_id", "name");

CREATE INDEX "audit_events_organization_id_test_id_idx" ON "audit_events"("organization_id", "test_id");

CREATE INDEX "notices_send_at_idx" ON "notices"("send_at");

CREATE UNIQUE INDEX "notices_test_id_reason_key" ON "notices"("test_id", "reason");

CREATE INDEX "requests_test_id_id_idx" ON "requests"("test_id", "id") WHERE (test_id IS NOT NULL);

CREATE INDEX "requests_failed_idx" ON "requests"("organization_id", "id") WHERE (NOT success);

ALTER TABLE "organization_billing" ADD CONSTRAINT "organization_billing_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "organization_billing" ADD CONSTRAINT "organization_billing_owner_user_id_fkey" FOREIGN KEY ("owner_user_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "members" ADD CONSTRAINT "members_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "members" ADD CONSTRAINT "members_user_id_fkey" FOREIGN KEY ("user_id") REFERENCES "users"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "invitations" ADD CONSTRAINT "invitations_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "teams" ADD CONSTRAINT "teams_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "providers" ADD CONSTRAINT "providers_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "models" ADD CONSTRAINT "models_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "models" ADD CONSTRAINT "models_provider_id_fkey" FOREIGN KEY ("provider_id") REFERENCES "providers"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "keys" ADD CONSTRAINT "keys_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "keys" ADD CONSTRAINT "keys_team_id_fkey" FOREIGN KEY ("team_id") REFERENCES "teams"("id") ON DELETE SET NULL ON UPDATE CASCADE;

ALTER TABLE "prompt_templates" ADD CONSTRAINT "prompt_templates_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "prompt_versions" ADD CONSTRAINT "prompt_versions_template_id_fkey" FOREIGN KEY ("template_id") REFERENCES "prompt_templates"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "metrics" ADD CONSTRAINT "metrics_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "ab_tests" ADD CONSTRAINT "ab_tests_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "audit_events" ADD CONSTRAINT "audit_events_organization_id_fkey" FOREIGN KEY ("organization_id") REFERENCES "organizations"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

ALTER TABLE "snapshots" ADD CONSTRAINT "snapshots_test_id_fkey" FOREIGN KEY ("test_id") REFERENCES "ab_tests"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "notices" ADD CONSTRAINT "notices_test_id_fkey" FOREIGN KEY ("test_id") REFERENCES "ab_tests"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "key_meters" ADD CONSTRAINT "key_meters_key_id_fkey" FOREIGN KEY ("key_id") REFERENCES "keys"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- What follows has no counterpart in schema.prisma.

-- These only ever find equal values. New ones land all over an index, so it must be small to stay in memory.
CREATE INDEX "requests_provider_response_id_idx" ON "requests"(hashtext(provider_response_id)) WHERE provider_response_id IS NOT NULL;
CREATE INDEX "requests_end_user_idx" ON "requests"(hashtext(end_user)) WHERE end_user IS NOT NULL;
CREATE INDEX "requests_unit_idx" ON "requests"(hashtext(unit)) WHERE unit IS NOT NULL AND unit IS DISTINCT FROM end_user;

-- Free space on each page lets an update stay there and leave the index alone.
ALTER TABLE "unit_totals" SET (fillfactor = 80);
ALTER TABLE "usage_totals" SET (fillfactor = 70);
ALTER TABLE "key_meters" SET (fillfactor = 50);

CREATE FUNCTION refuse_update() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'Rows of % never change', TG_TABLE_NAME;
END $$;

CREATE TRIGGER immutable BEFORE UPDATE ON "requests" FOR EACH STATEMENT EXECUTE FUNCTION refuse_update();
CREATE TRIGGER immutable BEFORE UPDATE ON "prompt_versions" FOR EACH STATEMENT EXECUTE FUNCTION refuse_update();
CREATE TRIGGER immutable BEFORE UPDATE ON "audit_events" FOR EACH STATEMENT EXECUTE FUNCTION refuse_update();
