CREATE BATCH PIPELINE files
SOURCE FILESYSTEM FILTER 'in/*.jsonl*'
EXTRACT FORMAT json
INTO files SELECT $id AS id, CAST($day AS DATE) AS day,
    METADATA('filename') AS file, METADATA('line_number') AS line,
    METADATA('file_modified_timestamp') AS modified;
