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
CREATE TABLE public.files (
    id numeric,
    day date,
    file text,
    line numeric,
    modified timestamp with time zone
);
CREATE TABLE public.parquet (
    id numeric,
    day date,
    due text
);
CREATE TABLE public.topic (
    id numeric,
    day date,
    topic text,
    part numeric,
    place numeric,
    bytes bytea,
    stamp timestamp with time zone
);
COPY public._penstock_errors (id, format_version, pipeline, failed_at, stream, table_name, column_name, stage, reason, raw_text, raw_bytes, read_problem, record_offset, file, file_modified, file_header, line, topic, topic_partition, record_timestamp, record_key, record_headers) FROM stdin;
bbb3aeea-4a72-4644-b34e-8042da322fa7	1	topic	2027-01-02 06:17:36.551082+00	orders	topic	day	column	CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09	{"id": 2, "day": "soon", "due": "2031-06-02"}	\N	\N	1	\N	\N	\N	\N	orders	1	2023-11-14 22:13:22+00	\\xff32	[["by", "0x74696c6c"], ["none", null]]
c915378a-7f77-4a68-8d26-cb429eaf19e3	1	csv	2027-01-02 06:17:36.609451+00	csv	csv	day	column	CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09	2,soon,2031-06-02	\N	\N	1	/srv/shop/in/a.csv	2023-11-14 22:13:20+00	\\x69642c6461792c6475650a	3	\N	\N	\N	\N	\N
b5838be1-4be7-4b4b-888a-8080454449f0	1	parquet	2027-01-02 06:17:36.657509+00	g	parquet	day	column	to_date: Expected a valid ISO 8601 time such as “2030-01-02”	\N	\\xf10305000269640800080200000000000000050003646179050004736f6f6e05000364756505000a323033312d30362d303200	\N	1	/srv/shop/in/a.parquet	2023-11-14 22:13:20+00	\N	2	\N	\N	\N	\N	\N
d3a481c6-efb5-4db4-8fdd-0a656d4d92aa	1	files	2027-01-02 06:17:36.68849+00	files	files	day	column	CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09	{"id": 2, "day": "soon", "due": "2031-06-02"}	\N	\N	1	/srv/shop/in/a.jsonl	2023-11-14 22:13:20+00	\N	2	\N	\N	\N	\N	\N
\.
COPY public._penstock_positions (pipeline, source, part, "position", finished, part_version, format_version) FROM stdin;
files	target		0	f	c2d6c812-09a5-4153-a3ca-e0d7f8317089	1
files	tables/files:files	files	1	f	\N	1
files	tables/files:files		1	f	\N	1
files	files:files	in/a.jsonl	2	t	size=98 modified=1700000000000	1
files	files:files	in/b ü%.jsonl.gz	1	t	size=58 modified=1700000000000	1
topic	target		0	f	4988012e-5eaf-4582-a741-6f0cd1b16cc5	1
topic	tables/kafka:orders	topic	1	f	\N	1
topic	tables/kafka:orders		1	f	\N	1
topic	kafka:orders	0	1	f	penstock-test-cluster0 0 60672798	1
topic	kafka:orders	1	2	f	penstock-test-cluster0 1 cf57704e	1
csv	target		0	f	d2275160-41c9-4cfe-b393-477c7e2c0d8e	1
csv	tables/files:csv	csv	1	f	\N	1
csv	tables/files:csv		1	f	\N	1
csv	files:csv	in/a.csv	3	t	size=77 modified=1700000000000	1
parquet	target		0	f	7c899e3d-b16f-415e-ac4d-ff2e428fa9ae	1
parquet	tables/files:g	parquet	1	f	\N	1
parquet	tables/files:g		1	f	\N	1
parquet	files:g	in/a.parquet	3	t	size=540 modified=1700000000000	1
files	replays		1	f	\N	1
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
