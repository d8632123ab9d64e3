CREATE BATCH PIPELINE p
SOURCE FILESYSTEM
    FILTER 'variant.parquet'
EXTRACT
    FORMAT parquet
INTO t
SELECT
    $id AS id,
    $v AS v;
