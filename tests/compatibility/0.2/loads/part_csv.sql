CREATE BATCH PIPELINE part_csv
SOURCE FILESYSTEM FILTER 'long/a.csv.gz'
EXTRACT FORMAT csv NUM_HEADER_LINES 1 HEADERS ['id', 'day', 'due', 'padding']
INTO part_csv SELECT $id AS id, CAST($day AS DATE) AS day;
