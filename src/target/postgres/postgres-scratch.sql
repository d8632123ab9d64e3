-- SPDX-License-Identifier: MIT
-- Writes the statements that make scratch copies of the tables in $1, for postgres-scratch.c. Each
-- row has a step of that file's enum, the table's place in $1 or an order, and a text. $2 tells
-- that the rows to try are loaded already.
--
-- link: the foreign keys. scratch: the tables, and those that they refer to. keyed: their indexes.
-- rival: tests for stored rows that share a unique key with a staged row. counter: the columns that
-- draw on a sequence, which get one of their own. wanted: tests for all the stored rows to copy,
-- among them those that a sequence has yet to reach.
WITH own AS (SELECT oid, place FROM unnest ($1::regclass[]) WITH ORDINALITY own (oid,
  place) WHERE oid IS NOT NULL),
  link AS (SELECT c.oid, conname, conrelid, confrelid, confmatchtype,
      has_table_privilege (confrelid, 'SELECT') AS is_readable,
      (SELECT string_agg (quote_ident (attname), ', ' ORDER BY array_position (conkey,
        attnum))
       FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey)) AS
         child_key,
      (SELECT string_agg (quote_ident (attname), ', ' ORDER BY array_position (confkey,
        attnum))
       FROM pg_attribute WHERE attrelid = confrelid AND attnum = ANY (confkey)) AS
         parent_key
    FROM pg_constraint c JOIN own ON own.oid = conrelid WHERE contype = 'f' AND NOT EXISTS
      (SELECT FROM pg_constraint p WHERE p.oid = c.conparentid AND p.conrelid =
        c.conrelid)),
  copied AS (SELECT c.oid, relname, relkind, nspname, place,
      CASE WHEN count (*) OVER (PARTITION BY relname) > 1 THEN c.oid || '_' ELSE '' END AS
        mark
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace LEFT JOIN own ON own.oid =
      c.oid
    WHERE c.oid IN (SELECT oid FROM own UNION SELECT confrelid FROM link WHERE
      is_readable)),
  scratch AS (SELECT *, format ('pg_temp.%I', mark || relname) AS name,
      (SELECT string_agg (quote_ident (attname), ', ') FROM pg_attribute WHERE attrelid =
        copied.oid
       AND attnum > 0 AND NOT attisdropped AND attgenerated = '') AS columns
    FROM copied),
  keyed AS (SELECT s.oid, place, s.name, i.relname, indisunique, indisexclusion, mark,
      substr (pg_get_indexdef (i.oid), length (format ('CREATE %sINDEX %I ON %s%I.%I ',
        CASE WHEN indisunique THEN 'UNIQUE ' END, i.relname, CASE i.relkind WHEN 'I' THEN
          'ONLY ' END,
        nspname, s.relname))) AS method,
      (SELECT string_agg (pg_get_indexdef (i.oid, k, false), ', ') FROM generate_series
        (1, indnkeyatts) k) AS key,
      coalesce (pg_get_expr (indpred, indrelid), 'true') AS predicate
    FROM scratch s JOIN pg_index ON indrelid = s.oid JOIN pg_class i ON i.oid = indexrelid
    WHERE indisready AND (indisunique OR place IS NOT NULL)),
  rival AS (SELECT oid, format ('(%1$s AND (%2$s) IN (SELECT %2$s FROM %3$s WHERE %1$s))',
    predicate, key, name) AS test
    FROM keyed WHERE indisunique AND place IS NOT NULL),
  counter AS (SELECT s.oid, s.name, attname, attnum, atttypid, format ('pg_temp._penstock_%s_%s', s.oid, attnum) AS
    sequence,
      coalesce (pg_get_expr (adbin, adrelid), 'nextval(''''::regclass)') AS expression,
      CASE WHEN attidentity <> '' AND NOT has_sequence_privilege (used, 'SELECT, USAGE')
        THEN format ('(SELECT max (%I) FROM %s)', attname,
        s.oid::regclass)
        ELSE (SELECT quote_nullable (max (last_value)) FROM pg_sequences
          WHERE format ('%I.%I', schemaname, sequencename) = used) END AS last
    FROM scratch s JOIN pg_attribute ON attrelid = s.oid AND attnum > 0 AND NOT attisdropped
      LEFT JOIN pg_attrdef d ON adrelid = s.oid AND adnum = attnum,
      LATERAL (SELECT coalesce (max (format ('%I.%I', n.nspname, c.relname)),
          pg_get_serial_sequence (s.oid::regclass::text, attname)) AS used
        FROM pg_depend JOIN pg_class c ON c.oid = refobjid JOIN pg_namespace n ON n.oid =
          relnamespace
        WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid AND c.relkind = 'S')
          sequences
    WHERE place IS NOT NULL AND used IS NOT NULL AND (attidentity <> '' OR adbin IS NOT NULL)),
  wanted AS (SELECT * FROM rival WHERE NOT $2::boolean UNION ALL
    SELECT oid, format ('%1$I > %2$s AND %1$I <= %2$s + 10000', attname,
      format ('greatest (%s::bigint, 0)', last))
    FROM counter JOIN pg_index ON indrelid = oid AND indisunique AND indkey[0] = attnum
    WHERE NOT $2 AND atttypid::regtype IN ('int2'::regtype, 'int4', 'int8') UNION ALL
    SELECT confrelid, format ('(%s) IN (SELECT %s FROM %s)%s', parent_key, child_key,
      name,
      (SELECT ' AND (' || string_agg (test, ' OR ') || ') IS NOT TRUE' FROM rival WHERE
        rival.oid = confrelid AND $2))
    FROM link JOIN scratch ON scratch.oid = conrelid WHERE is_readable),
  tree AS (SELECT oid, place, oid AS member FROM own UNION SELECT oid, place, relid FROM
    own, pg_partition_tree (oid))
SELECT 0, place, name FROM scratch WHERE place IS NOT NULL
UNION ALL SELECT 1, 0, format
  ('CREATE TABLE %s (LIKE %s INCLUDING DEFAULTS INCLUDING GENERATED)', name,
  oid::regclass) FROM scratch
UNION ALL SELECT 1, 1, format
  ('CREATE SEQUENCE %1$s; SELECT setval (%1$L, greatest (%2$s::bigint, 0) + 1, false); '
    'ALTER TABLE %3$s ALTER %4$I SET DEFAULT %5$s', sequence, last, name, attname,
    regexp_replace (expression, 'nextval\(.*?::regclass\)', format ('nextval(%L)',
      sequence), 'g')) FROM counter
UNION ALL SELECT 2, 0, 'WITH ' || string_agg (step, ', ') || ' SELECT' FROM (
  SELECT format ('staged_%s AS (DELETE FROM %s)', oid, name) AS step FROM scratch WHERE
    EXISTS (TABLE wanted)
  UNION ALL SELECT format
    ('found_%1$s AS (INSERT INTO %2$s (%3$s) SELECT DISTINCT ON (_penstock_table, _penstock_row) %3$s FROM (%4$s) found)',
      oid, name, columns, string_agg (format
        ('SELECT tableoid AS _penstock_table, ctid AS _penstock_row, * FROM %s WHERE %s',
        oid::regclass, test), ' UNION ALL '))
  FROM scratch JOIN wanted USING (oid) GROUP BY oid, name, columns) steps HAVING count (*)
    > 0
UNION ALL SELECT 3, 0, format ('CREATE %sINDEX %I ON %s %s', CASE WHEN indisunique THEN
  'UNIQUE ' END, mark || relname, name, method)
  FROM keyed WHERE NOT indisexclusion
UNION ALL SELECT 3, 1, format ('ALTER TABLE %s ADD CONSTRAINT %I %s%s', name, conname,
  pg_get_constraintdef (c.oid),
    CASE WHEN contype = 'c' AND convalidated THEN ' NOT VALID' END)
  FROM scratch s JOIN pg_constraint c ON conrelid = s.oid WHERE contype IN ('c', 'x') AND
    place IS NOT NULL
UNION ALL SELECT 3, 1, format
  ('ALTER TABLE %s ADD CONSTRAINT "fits a partition" CHECK (%s) NOT VALID', name, coalesce
  (
    (SELECT string_agg (coalesce (pg_get_partition_constraintdef (relid), 'true'), ' OR ')
      FROM pg_partition_tree (oid) WHERE isleaf), 'false'))
  FROM scratch WHERE place IS NOT NULL AND EXISTS (SELECT FROM pg_partition_tree (oid))
UNION ALL SELECT 3, 2, format
  ('ALTER TABLE %s ADD CONSTRAINT %I FOREIGN KEY (%s) REFERENCES %s (%s) %s NOT VALID',
    child.name, conname, child_key, parent.name, parent_key, CASE confmatchtype WHEN 'f'
      THEN 'MATCH FULL' END)
  FROM link JOIN scratch child ON child.oid = conrelid JOIN scratch parent ON parent.oid =
    confrelid
UNION ALL SELECT DISTINCT 4, place, tgname FROM tree JOIN pg_trigger ON tgrelid = member
  WHERE NOT tgisinternal AND tgenabled IN ('O', 'A') AND tgtype & 4 <> 0
UNION ALL SELECT 5, place, relname FROM keyed
  WHERE place IS NOT NULL AND NOT $2 AND (indisexclusion OR method LIKE
    '% NULLS NOT DISTINCT%')
UNION ALL SELECT 6, place, conname FROM link JOIN own ON own.oid = conrelid WHERE NOT
  is_readable
UNION ALL SELECT 6, place, conname FROM tree JOIN pg_constraint ON conrelid = member WHERE
  member <> tree.oid AND conislocal AND conparentid = 0
UNION ALL SELECT 6, place, i.relname FROM tree JOIN pg_index ON indrelid = member JOIN
  pg_class i ON i.oid = indexrelid
  WHERE member <> tree.oid AND indisunique AND NOT i.relispartition AND NOT EXISTS (SELECT
    FROM pg_constraint WHERE conindid = i.oid)
UNION ALL SELECT 7, place, '' FROM scratch WHERE place IS NOT NULL AND
  (row_security_active (oid) OR relkind = 'f' OR NOT has_any_column_privilege (oid,
  'INSERT'))
ORDER BY 1, 2
