INSERT INTO "part_http"
SELECT TIME_PARSE("day") AS "__time", "id"
FROM TABLE(EXTERN('{"type": "http", "uris": ["${env:SITE}/long/a.jsonl.gz?v=1"]}', '{"type": "json"}'))
  EXTEND ("id" BIGINT, "day" VARCHAR, "due" VARCHAR)
PARTITIONED BY DAY
