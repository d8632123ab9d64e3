CREATE BATCH PIPELINE csv
SOURCE FILESYSTEM FILTER 'in/*.csv'
EXTRACT FORMAT csv NUM_HEADER_LINES 1 HEADERS ['id', 'day', 'due']
INTO csv SELECT $id AS id, CAST($day AS DATE) AS day,
    METADATA('header', 1, 3) AS heading;
