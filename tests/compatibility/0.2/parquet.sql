CREATE BATCH PIPELINE p
SOURCE FILESYSTEM
    FILTER 'a.parquet'
EXTRACT
    FORMAT parquet
INTO t
SELECT
    $id AS id,
    $n AS n,
    $tags[] AS tags,
    $at AS at,
    $o AS o;
