SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public._penstock_errors (
    id text NOT NULL,
    format_version integer,
    pipeline text,
    failed_at timestamp with time zone,
    stream text,
    table_name text,
    column_name text,
    stage text,
    reason text,
    raw_text text,
    raw_bytes bytea,
    read_problem text,
    record_offset bigint,
    file text,
    file_modified timestamp with time zone,
    file_header bytea,
    line bigint,
    topic text,
    topic_partition integer,
    record_timestamp timestamp with time zone,
    record_key bytea,
    record_headers jsonb
);
CREATE TABLE public._penstock_positions (
    pipeline text NOT NULL,
    source text NOT NULL,
    part text NOT NULL,
    "position" bigint NOT NULL,
    finished boolean NOT NULL,
    part_version text,
    format_version integer NOT NULL
);
CREATE TABLE public.csv (
    id text,
    day date,
    heading text
);
COMMENT ON COLUMN public.csv.id IS 'Penstock guessed the type text';
COMMENT ON COLUMN public.csv.day IS 'Penstock guessed the type date';
COMMENT ON COLUMN public.csv.heading IS 'Penstock guessed the type text';
CREATE TABLE public.files (
    id numeric,
    day date,
    file text,
    line numeric,
    modified timestamp with time zone
);
COMMENT ON COLUMN public.files.id IS 'Penstock guessed the type numeric';
COMMENT ON COLUMN public.files.day IS 'Penstock guessed the type date';
COMMENT ON COLUMN public.files.file IS 'Penstock guessed the type text';
COMMENT ON COLUMN public.files.line IS 'Penstock guessed the type numeric';
COMMENT ON COLUMN public.files.modified IS 'Penstock guessed the type timestamptz';
CREATE TABLE public.parquet (
    id numeric,
    day date,
    due text
);
COMMENT ON COLUMN public.parquet.id IS 'Penstock guessed the type numeric';
COMMENT ON COLUMN public.parquet.day IS 'Penstock guessed the type date';
COMMENT ON COLUMN public.parquet.due IS 'Penstock guessed the type text';
CREATE TABLE public.topic (
    id numeric,
    day date,
    topic text,
    part numeric,
    place numeric,
    bytes bytea,
    stamp timestamp with time zone
);
COMMENT ON COLUMN public.topic.id IS 'Penstock guessed the type numeric';
COMMENT ON COLUMN public.topic.day IS 'Penstock guessed the type date';
COMMENT ON COLUMN public.topic.topic IS 'Penstock guessed the type text';
COMMENT ON COLUMN public.topic.part IS 'Penstock guessed the type numeric';
COMMENT ON COLUMN public.topic.place IS 'Penstock guessed the type numeric';
COMMENT ON COLUMN public.topic.bytes IS 'Penstock guessed the type bytea';
COMMENT ON COLUMN public.topic.stamp IS 'Penstock guessed the type timestamptz';
COPY public._penstock_errors (id, format_version, pipeline, failed_at, stream, table_name, column_name, stage, reason, raw_text, raw_bytes, read_problem, record_offset, file, file_modified, file_header, line, topic, topic_partition, record_timestamp, record_key, record_headers) FROM stdin;
01a2d553-5f11-76b0-9d32-5d151ee84613	1	topic	2027-01-02 07:35:40.56142+00	orders	topic	day	column	CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09	{"id": 2, "day": "soon", "due": "2031-06-02"}	\N	\N	1	\N	\N	\N	\N	orders	1	2023-11-14 22:13:22+00	\\xff32	[["by", "0x74696c6c"], ["none", null]]
01a2d553-5f7f-73e7-8229-13ab41369ebf	1	csv	2027-01-02 07:35:40.671245+00	csv	csv	day	column	CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09	2,soon,2031-06-02	\N	\N	1	/srv/shop/in/a.csv	2023-11-14 22:13:20+00	\\x69642c6461792c6475650a	3	\N	\N	\N	\N	\N
01a2d553-5fc7-796c-83ee-8233fd603d13	1	parquet	2027-01-02 07:35:40.743591+00	g	parquet	day	column	to_date: Expected a valid ISO 8601 time such as “2030-01-02”	\N	\\xf10305000269640800080200000000000000050003646179050004736f6f6e05000364756505000a323033312d30362d303200	\N	1	/srv/shop/in/a.parquet	2023-11-14 22:13:20+00	\N	2	\N	\N	\N	\N	\N
01a2d553-6007-7722-a898-5ab30467d01a	1	files	2027-01-02 07:35:40.807449+00	files	files	day	column	CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09	{"id": 2, "day": "soon", "due": "2031-06-02"}	\N	\N	1	/srv/shop/in/a.jsonl	2023-11-14 22:13:20+00	\N	2	\N	\N	\N	\N	\N
\.
COPY public._penstock_positions (pipeline, source, part, "position", finished, part_version, format_version) FROM stdin;
files	homes		1	f	\N	2
files	homes	/srv/shop/files.sql	0	f	17bf8b14bb04	2
files	target		0	f	3368477d-078d-43a5-ae77-351455ff6668	2
files	tables/files:files	files	1	f	\N	2
files	tables/files:files		1	f	\N	2
files	files:files	/srv/shop/in/a.jsonl	2	t	size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl	2
files	files:files	/srv/shop/in/b ü%.jsonl.gz	1	t	size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz	2
topic	homes		1	f	\N	2
topic	homes	/srv/shop/topic.sql	0	f	cb622699436d	2
topic	target		0	f	564692ec-8049-4d87-8614-00dd1235bbbb	2
topic	tables/kafka:orders	topic	1	f	\N	2
topic	tables/kafka:orders		1	f	\N	2
topic	kafka:orders	0	1	f	penstock-test-cluster0 0 60672798	2
topic	kafka:orders	1	2	f	penstock-test-cluster0 1 cf57704e	2
csv	homes		1	f	\N	2
csv	homes	/srv/shop/csv.sql	0	f	c6e164b489af	2
csv	target		0	f	1f8a71b6-fd0c-4411-a55c-028caa6bb032	2
csv	tables/files:csv	csv	1	f	\N	2
csv	tables/files:csv		1	f	\N	2
csv	files:csv	/srv/shop/in/a.csv	3	t	size=77 modified=1700000000000 changed=1798875333929 id=794863:1798875333928070730 read=77:28c5fcb84ba28fce last=23:ae64c9f111173224 path=in/a.csv	2
parquet	homes		1	f	\N	2
parquet	homes	/srv/shop/parquet.json	0	f	147c0081ba4b	2
parquet	target		0	f	5004d937-5328-498a-bcd4-7c889eab5f9b	2
parquet	tables/files:g	parquet	1	f	\N	2
parquet	tables/files:g		1	f	\N	2
parquet	files:g	/srv/shop/in/a.parquet	3	t	size=540 modified=1700000000000 changed=1798875333929 id=794864:1798875333928106283 read=540:1ed8c3ff147fabb6 path=in/a.parquet	2
files	replays		1	f	\N	2
\.
COPY public.csv (id, day, heading) FROM stdin;
1	2031-05-01	due
3	2031-05-03	due
\.
COPY public.files (id, day, file, line, modified) FROM stdin;
1	2031-05-01	/srv/shop/in/a.jsonl	1	2023-11-14 22:13:20+00
3	2031-05-03	/srv/shop/in/b ü%.jsonl.gz	1	2023-11-14 22:13:20+00
\.
COPY public.parquet (id, day, due) FROM stdin;
1	2031-05-01	2031-06-01
3	2031-05-03	2031-06-03
\.
COPY public.topic (id, day, topic, part, place, bytes, stamp) FROM stdin;
3	2031-05-03	orders	0	0	\\xff33	2023-11-14 22:13:23+00
1	2031-05-01	orders	1	0	\\xff31	2023-11-14 22:13:21+00
\.
ALTER TABLE ONLY public._penstock_errors
    ADD CONSTRAINT _penstock_errors_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public._penstock_positions
    ADD CONSTRAINT _penstock_positions_pkey PRIMARY KEY (pipeline, source, part);
