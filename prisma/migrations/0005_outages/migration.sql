ALTER TABLE "keys" ADD COLUMN "changed_in" BIGINT NOT NULL DEFAULT 0;
DROP INDEX "keys_organization_id_idx";
CREATE INDEX "keys_organization_id_changed_in_id_idx" ON "keys"("organization_id", "changed_in", "id");

ALTER TABLE "key_meters" ADD COLUMN "changed_at" TIMESTAMPTZ(3) NOT NULL DEFAULT clock_timestamp();

CREATE TABLE "processes" (
    "id" TEXT NOT NULL,
    "seen_at" TIMESTAMPTZ(3) NOT NULL,
    "caught_up" BOOLEAN NOT NULL,

    CONSTRAINT "processes_pkey" PRIMARY KEY ("id")
);
