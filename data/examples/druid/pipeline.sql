-- Rolls single brews up into one row for each hour and drink.
REPLACE INTO "brews" OVERWRITE ALL
WITH "input" AS (
  SELECT *
  FROM TABLE(EXTERN(
    '{"type": "local", "files": ["brews.csv"]}',
    '{"type": "csv", "findColumnsFromHeader": true}'
  )) EXTEND ("at" VARCHAR, "drink" VARCHAR, "grams" DOUBLE, "seconds" BIGINT)
)
SELECT
  TIME_FLOOR(TIME_PARSE("at", 'dd.MM.yyyy HH:mm'), 'PT1H') AS "__time",
  LOWER("drink") AS "drink",
  COUNT(*) AS "cups",
  SUM("grams") AS "grams",
  MAX("seconds") AS "slowest"
FROM "input"
WHERE "seconds" > 0
GROUP BY 1, 2
PARTITIONED BY DAY
CLUSTERED BY "drink"
