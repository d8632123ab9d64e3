INSERT INTO "grouped"
SELECT TIME_PARSE("day") AS "__time", "id", COUNT(*) AS "n"
FROM TABLE(EXTERN('{"type": "local", "baseDir": "in", "filter": "*.jsonl*"}', '{"type": "json"}'))
  EXTEND ("id" BIGINT, "day" VARCHAR, "due" VARCHAR)
GROUP BY 1, 2
PARTITIONED BY DAY
