INSERT INTO "http"
SELECT TIME_PARSE("day") AS "__time", "id"
FROM TABLE(EXTERN('{"type": "http", "uris": ["${env:SITE}/in/a.jsonl", "${env:SITE}/in/b%20%C3%BC%25.jsonl.gz"]}', '{"type": "json"}'))
  EXTEND ("id" BIGINT, "day" VARCHAR, "due" VARCHAR)
PARTITIONED BY DAY
