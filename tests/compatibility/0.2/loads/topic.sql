CREATE CONTINUOUS PIPELINE topic
SOURCE KAFKA BOOTSTRAP_SERVERS '${env:KAFKA}' TOPIC 'orders'
EXTRACT FORMAT json
INTO topic SELECT $id AS id, CAST($day AS DATE) AS day,
    METADATA('topic') AS topic, METADATA('partition') AS part, METADATA('offset') AS place,
    METADATA('key') AS bytes, METADATA('record_timestamp') AS stamp;
