INSERT INTO "druid"
SELECT TIME_PARSE("day") AS "__time", "id"
FROM TABLE(EXTERN('{"type": "local", "baseDir": "in", "filter": "*.jsonl*"}', '{"type": "json"}'))
  EXTEND ("id" BIGINT, "day" VARCHAR, "due" VARCHAR)
PARTITIONED BY DAY
