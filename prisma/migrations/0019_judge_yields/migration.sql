ALTER TABLE "scoreboards" ADD COLUMN "busy_until" TIMESTAMPTZ(3);

-- Leaves room on each page, so that adding to a unit's scores need not touch the index.
ALTER TABLE "unit_scores" SET (fillfactor = 80);

-- Sealed text cannot be compressed, so PostgreSQL need not try.
ALTER TABLE "samples" ALTER COLUMN "content_sealed" SET STORAGE EXTERNAL;
