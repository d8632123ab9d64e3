BEGIN TRANSACTION;
CREATE TABLE _penstock_errors ("id", "format_version", "pipeline", "failed_at", "stream", "table_name", "column_name", "stage", "reason", "raw_text", "raw_bytes", "read_problem", "record_offset", "file", "file_modified", "file_header", "line", "topic", "topic_partition", "record_timestamp", "record_key", "record_headers");
INSERT INTO "_penstock_errors" VALUES('01a2d553-5556-7feb-bf2c-c679ce7bf573',1,'topic','2027-01-02T07:35:38.070997Z','orders','topic','day','column','CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,NULL,NULL,NULL,NULL,'orders',1,'2023-11-14T22:13:22.000Z',X'FF32','[["by","0x74696c6c"],["none",null]]');
INSERT INTO "_penstock_errors" VALUES('01a2d553-5952-7564-b8cc-8ea3a93738f9',1,'csv','2027-01-02T07:35:39.090338Z','csv','csv','day','column','CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09','2,soon,2031-06-02',NULL,NULL,1,'/srv/shop/in/a.csv','2023-11-14T22:13:20.000Z',X'69642C6461792C6475650A',3,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-596d-7041-83c9-87d9ac63fa26',1,'parquet','2027-01-02T07:35:39.117017Z','g','parquet','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”',NULL,X'F10305000269640800080200000000000000050003646179050004736F6F6E05000364756505000A323033312D30362D303200',NULL,1,'/srv/shop/in/a.parquet','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5999-7272-8b79-e7703d65830d',1,'avro','2027-01-02T07:35:39.161154Z','g','avro','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','soon2031-06-02',NULL,NULL,1,'/srv/shop/in/a.avro','2023-11-14T22:13:20.000Z',X'4F626A017B2274797065223A20227265636F7264222C20226E616D65223A20226F72646572222C20226669656C6473223A205B7B226E616D65223A20226964222C202274797065223A20226C6F6E67227D2C207B226E616D65223A2022646179222C202274797065223A2022737472696E67227D2C207B226E616D65223A2022647565222C202274797065223A2022737472696E67227D5D7D',2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-59b7-7639-ae80-0fd1fe2cb81c',1,'pipeline','2027-01-02T07:35:39.191389Z','g','pipeline','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/shop/in/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-59d2-7bd2-a9f8-eb147073ec38',1,'druid','2027-01-02T07:35:39.218739Z','druid','druid','__time','bind','"soon" does not fit TIMESTAMP: it is neither a real time written as 2031-05-09T14:30:00Z nor milliseconds since 1970','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/shop/in/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-59f5-7189-b190-136b603db688',1,'grouped','2027-01-02T07:35:39.253097Z','grouped','grouped','__time','bind','"soon" does not fit TIMESTAMP: it is neither a real time written as 2031-05-09T14:30:00Z nor milliseconds since 1970','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/shop/in/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5a12-7f60-9533-97d7e6fee278',1,'spec','2027-01-02T07:35:39.282962Z','spec','spec','__time','bind','"soon" does not fit TIMESTAMP: it is neither a real time written as 2031-05-09T14:30:00Z nor milliseconds since 1970','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/shop/in/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5a2c-7e62-ab22-03c718f71d7d',1,'inline','2027-01-02T07:35:39.308901Z','inline','inline','day','column','CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'inline','1970-01-01T00:00:00.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5a49-7af5-b6c0-c8c68f3cdaaf',1,'above','2027-01-02T07:35:39.337686Z','g','above','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/elsewhere/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5a63-7293-b8d3-215b87cc0725',1,'absolute','2027-01-02T07:35:39.363162Z','g','absolute','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/elsewhere/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5a85-7985-8638-cbc3045e7b9c',1,'records','2027-01-02T07:35:39.397596Z','orders','records','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/shop/in/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5aca-75c2-a29e-85f78302d44a',1,'s3','2027-01-02T07:35:39.466362Z','g','s3','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'s3://stored/in/a.jsonl','2027-01-02T07:35:37.988Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5aed-765a-a33b-e37939d8158d',1,'http','2027-01-02T07:35:39.501398Z','http','http','__time','bind','"soon" does not fit TIMESTAMP: it is neither a real time written as 2031-05-09T14:30:00Z nor milliseconds since 1970','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'http://127.0.0.1:37451/in/a.jsonl','1970-01-01T00:00:00.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5b2f-7bce-8eb7-89b1f00e351e',1,'lat_topic','2027-01-02T07:35:39.567741Z','orders','lat_topic','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,NULL,NULL,NULL,NULL,'orders',1,'2023-11-14T22:13:22.000Z',X'FF32','[["by","0x74696c6c"],["none",null]]');
INSERT INTO "_penstock_errors" VALUES('01a2d553-5b6e-73eb-8d35-4dd064cd240e',1,'recreated','2027-01-02T07:35:39.630247Z','returns','recreated','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,NULL,NULL,NULL,NULL,'returns',0,'2023-11-14T22:13:22.000Z',X'FF32','[["by","0x74696c6c"],["none",null]]');
INSERT INTO "_penstock_errors" VALUES('01a2d553-5b94-7b85-85d7-a906b3e78348',1,'files','2027-01-02T07:35:39.668721Z','files','files','day','column','CAST: "soon" does not fit DATE: it is not a real date written as 2031-05-09','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/shop/in/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5d52-7399-8c79-2185a2866388',1,'backfill','2027-01-02T07:35:40.114226Z','g','first','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/shop/in/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "_penstock_errors" VALUES('01a2d553-5daf-7c20-80bb-c90b1e5198b9',1,'backfill','2027-01-02T07:35:40.207759Z','g','filled','day','column','to_date: Expected a valid ISO 8601 time such as “2030-01-02”','{"id": 2, "day": "soon", "due": "2031-06-02"}',NULL,NULL,1,'/srv/shop/in/a.jsonl','2023-11-14T22:13:20.000Z',NULL,2,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE _penstock_positions (pipeline TEXT NOT NULL, source TEXT NOT NULL, part TEXT NOT NULL, position INTEGER NOT NULL, finished INTEGER NOT NULL, part_version TEXT, format_version INTEGER NOT NULL, PRIMARY KEY (pipeline, source, part));
INSERT INTO "_penstock_positions" VALUES('files','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('files','homes','/srv/shop/files.sql',0,0,'17bf8b14bb04',2);
INSERT INTO "_penstock_positions" VALUES('files','tables/files:files','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('files','target','',0,0,'27a41238-26c7-4ccb-80a9-8b5774d43c0c',2);
INSERT INTO "_penstock_positions" VALUES('files','tables/files:files','files',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('files','files:files','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('files','files:files','/srv/shop/in/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('topic','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('topic','homes','/srv/shop/topic.sql',0,0,'cb622699436d',2);
INSERT INTO "_penstock_positions" VALUES('topic','tables/kafka:orders','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('topic','target','',0,0,'e845d946-4c77-4077-95d1-c881919780b6',2);
INSERT INTO "_penstock_positions" VALUES('topic','tables/kafka:orders','topic',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('topic','kafka:orders','0',1,0,'penstock-test-cluster0 0 60672798',2);
INSERT INTO "_penstock_positions" VALUES('topic','kafka:orders','1',2,0,'penstock-test-cluster0 1 cf57704e',2);
INSERT INTO "_penstock_positions" VALUES('csv','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('csv','homes','/srv/shop/csv.sql',0,0,'c6e164b489af',2);
INSERT INTO "_penstock_positions" VALUES('csv','tables/files:csv','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('csv','target','',0,0,'4ba3da3d-82ce-49b1-89d1-bb46a415114f',2);
INSERT INTO "_penstock_positions" VALUES('csv','tables/files:csv','csv',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('csv','files:csv','/srv/shop/in/a.csv',3,1,'size=77 modified=1700000000000 changed=1798875333929 id=794863:1798875333928070730 read=77:28c5fcb84ba28fce last=23:ae64c9f111173224 path=in/a.csv',2);
INSERT INTO "_penstock_positions" VALUES('parquet','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('parquet','homes','/srv/shop/parquet.json',0,0,'147c0081ba4b',2);
INSERT INTO "_penstock_positions" VALUES('parquet','tables/files:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('parquet','target','',0,0,'ac628f7d-bc82-4dd5-83a3-bc5aff93db3c',2);
INSERT INTO "_penstock_positions" VALUES('parquet','tables/files:g','parquet',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('parquet','files:g','/srv/shop/in/a.parquet',3,1,'size=540 modified=1700000000000 changed=1798875333929 id=794864:1798875333928106283 read=540:1ed8c3ff147fabb6 path=in/a.parquet',2);
INSERT INTO "_penstock_positions" VALUES('avro','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('avro','homes','/srv/shop/avro.json',0,0,'cd3879cfed53',2);
INSERT INTO "_penstock_positions" VALUES('avro','tables/files:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('avro','target','',0,0,'eb7599d3-9702-4579-855b-b90fcc219bf7',2);
INSERT INTO "_penstock_positions" VALUES('avro','tables/files:g','avro',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('avro','files:g','/srv/shop/in/a.avro',3,1,'size=282 modified=1700000000000 changed=1798875333929 id=794861:1798875333927950870 read=282:747dadfb0d2daad1 last=23:cd0c7e01a2c33848 path=in/a.avro',2);
INSERT INTO "_penstock_positions" VALUES('pipeline','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('pipeline','homes','/srv/shop/pipeline.json',0,0,'160ac50aa03a',2);
INSERT INTO "_penstock_positions" VALUES('pipeline','tables/files:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('pipeline','target','',0,0,'2875dc1e-25f1-4ab6-afb2-19e4bdd31826',2);
INSERT INTO "_penstock_positions" VALUES('pipeline','tables/files:g','pipeline',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('pipeline','files:g','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('pipeline','files:g','/srv/shop/in/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('druid','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('druid','homes','/srv/shop/druid.sql',0,0,'56a1dfbc4099',2);
INSERT INTO "_penstock_positions" VALUES('druid','tables/files:druid','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('druid','target','',0,0,'15491c4f-b2bf-47db-ad3f-76f241b5b17b',2);
INSERT INTO "_penstock_positions" VALUES('druid','tables/files:druid','druid',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('druid','files:druid','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('druid','files:druid','/srv/shop/in/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('grouped','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('grouped','homes','/srv/shop/grouped.sql',0,0,'2e14b644cebd',2);
INSERT INTO "_penstock_positions" VALUES('grouped','tables/files:grouped','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('grouped','target','',0,0,'2f1974cb-3e7f-4d0f-8d7a-cba80a8d90e8',2);
INSERT INTO "_penstock_positions" VALUES('grouped','tables/files:grouped','grouped',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('grouped','files:grouped','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('grouped','files:grouped','/srv/shop/in/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('spec','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('spec','homes','/srv/shop/spec.json',0,0,'2a24547b5452',2);
INSERT INTO "_penstock_positions" VALUES('spec','tables/files:spec','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('spec','target','',0,0,'546ee872-82e0-41f5-8c7d-17690db24585',2);
INSERT INTO "_penstock_positions" VALUES('spec','tables/files:spec','spec',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('spec','files:spec','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('spec','files:spec','/srv/shop/in/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('inline','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('inline','homes','/srv/shop/inline.sql',0,0,'f03aac62b1e9',2);
INSERT INTO "_penstock_positions" VALUES('inline','tables/inline:inline','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('inline','target','',0,0,'906a3718-2e0f-4863-a36a-a2f96a5bc3cc',2);
INSERT INTO "_penstock_positions" VALUES('inline','tables/inline:inline','inline',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('inline','inline:inline','384c526259dab375',3,1,'size=150 modified=0 read=150:f5435918e009ce8d last=51:daae74384c5767fe tag=inline path=384c526259dab375',2);
INSERT INTO "_penstock_positions" VALUES('above','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('above','homes','/srv/shop/above.json',0,0,'e49d94e9664f',2);
INSERT INTO "_penstock_positions" VALUES('above','tables/files:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('above','target','',0,0,'a8ba0ac0-e68d-4f20-bb52-9f4f687b64f5',2);
INSERT INTO "_penstock_positions" VALUES('above','tables/files:g','above',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('above','files:g','/srv/elsewhere/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333930 id=794870:1798875333930099977 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=../elsewhere/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('above','files:g','/srv/elsewhere/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333930 id=794873:1798875333930217203 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=../elsewhere/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('absolute','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('absolute','homes','/srv/shop/absolute.json',0,0,'d331d9fb8731',2);
INSERT INTO "_penstock_positions" VALUES('absolute','tables/files:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('absolute','target','',0,0,'2801995b-6aab-41cc-851b-2c46e7ed091c',2);
INSERT INTO "_penstock_positions" VALUES('absolute','tables/files:g','absolute',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('absolute','files:g','/srv/elsewhere/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333930 id=794870:1798875333930099977 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=/srv/elsewhere/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('absolute','files:g','/srv/elsewhere/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333930 id=794873:1798875333930217203 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=/srv/elsewhere/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('records','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('records','homes','/srv/shop/records.json',0,0,'1a25e29099c2',2);
INSERT INTO "_penstock_positions" VALUES('records','tables/files:orders','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('records','target','',0,0,'f60aeeac-d1be-43d8-b992-2e0e6ce57247',2);
INSERT INTO "_penstock_positions" VALUES('records','tables/files:orders','records',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('records','files:orders','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('s3','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('s3','homes','/srv/shop/s3.json',0,0,'0e3c8f0c5377',2);
INSERT INTO "_penstock_positions" VALUES('s3','tables/s3:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('s3','target','',0,0,'3eda4384-01c5-4cd7-9684-e74548972731',2);
INSERT INTO "_penstock_positions" VALUES('s3','tables/s3:g','s3',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('s3','s3:g','stored/in/a.jsonl',2,1,'size=98 modified=1798875337988 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 tag="a76277ed0afebbb72bcb6b9a12241f8d" path=stored/in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('s3','s3:g','stored/in/b ü%.jsonl.gz',1,1,'size=58 modified=1798875337987 read=52:4fd153946cb51435 last=51:daae74384c5767fe tag="463426f97c07e7dfd1f0627df02f9f36" path=stored/in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('http','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('http','homes','/srv/shop/http.sql',0,0,'1da7d7a3130c',2);
INSERT INTO "_penstock_positions" VALUES('http','tables/http:http','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('http','target','',0,0,'7b473084-7f14-4a44-a7cb-3576632dd20a',2);
INSERT INTO "_penstock_positions" VALUES('http','tables/http:http','http',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('http','http:http','http://127.0.0.1:37451/in/a.jsonl#be125281',2,1,'size=98 modified=0 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 tag="e94ae2f3c30bad0c" path=http://127.0.0.1:37451/in/a.jsonl#be125281',2);
INSERT INTO "_penstock_positions" VALUES('http','http:http','http://127.0.0.1:37451/in/b%20%C3%BC%25.jsonl.gz#ebd8f091',1,1,'size=58 modified=0 read=52:4fd153946cb51435 last=51:daae74384c5767fe tag="b488b76c7fe03719" path=http://127.0.0.1:37451/in/b%20%C3%BC%25.jsonl.gz#ebd8f091',2);
INSERT INTO "_penstock_positions" VALUES('lat_topic','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('lat_topic','homes','/srv/shop/lat_topic.json',0,0,'9b370b7e4720',2);
INSERT INTO "_penstock_positions" VALUES('lat_topic','tables/kafka:orders','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('lat_topic','target','',0,0,'aefd68f1-27de-48b5-986e-bb70491368b3',2);
INSERT INTO "_penstock_positions" VALUES('lat_topic','tables/kafka:orders','lat_topic',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('lat_topic','kafka:orders','0',1,0,'penstock-test-cluster0 0 60672798',2);
INSERT INTO "_penstock_positions" VALUES('lat_topic','kafka:orders','1',2,0,'penstock-test-cluster0 1 cf57704e',2);
INSERT INTO "_penstock_positions" VALUES('recreated','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('recreated','homes','/srv/shop/recreated.json',0,0,'35bda72a2acf',2);
INSERT INTO "_penstock_positions" VALUES('recreated','tables/kafka:returns','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('recreated','target','',0,0,'fd2673e5-d910-4a14-a3ea-45aea445d59e',2);
INSERT INTO "_penstock_positions" VALUES('recreated','tables/kafka:returns','recreated',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('recreated','kafka:returns','0',3,0,'penstock-test-cluster0 2 60672798',2);
INSERT INTO "_penstock_positions" VALUES('recreated','kafka:returns','1',0,0,'penstock-test-cluster0 -1 00000000',2);
INSERT INTO "_penstock_positions" VALUES('files','replays','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_plain','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_plain','homes','/srv/shop/part_plain.json',0,0,'b900a07980df',2);
INSERT INTO "_penstock_positions" VALUES('part_plain','tables/files:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_plain','target','',0,0,'69e19b3f-473e-43fd-b994-11e1071b333d',2);
INSERT INTO "_penstock_positions" VALUES('part_plain','tables/files:g','part_plain',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_plain','files:g','/srv/shop/long/a.jsonl',4,0,'size=528530 modified=1700000000000 changed=1798875333929 id=794867:1798875333928226794 read=327680:4490dd9b89cf7cd0 last=66066:25ecbdf4ec3c5b50 path=long/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('part_gzip','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_gzip','homes','/srv/shop/part_gzip.json',0,0,'a45788d5577a',2);
INSERT INTO "_penstock_positions" VALUES('part_gzip','tables/files:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_gzip','target','',0,0,'39ddca2c-2522-4221-8b2c-254247d2db46',2);
INSERT INTO "_penstock_positions" VALUES('part_gzip','tables/files:g','part_gzip',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_gzip','files:g','/srv/shop/long/a.jsonl.gz',4,0,'size=875 modified=1700000000000 changed=1798875333929 id=794840:1798875333926806772 read=327680:4490dd9b89cf7cd0 last=66066:25ecbdf4ec3c5b50 path=long/a.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('part_csv','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_csv','homes','/srv/shop/part_csv.sql',0,0,'07674222fc3f',2);
INSERT INTO "_penstock_positions" VALUES('part_csv','tables/files:part_csv','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_csv','target','',0,0,'144ff824-bb77-4d1b-949b-a5fc4fbbd998',2);
INSERT INTO "_penstock_positions" VALUES('part_csv','tables/files:part_csv','part_csv',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_csv','files:part_csv','/srv/shop/long/a.csv.gz',4,0,'size=685 modified=1700000000000 changed=1798875333929 id=794839:1798875333926768334 read=327680:1c3e411c1c2cb0e7 last=66024:e7178e468ca85b7a path=long/a.csv.gz',2);
INSERT INTO "_penstock_positions" VALUES('part_parquet','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_parquet','homes','/srv/shop/part_parquet.json',0,0,'a87f93f0badd',2);
INSERT INTO "_penstock_positions" VALUES('part_parquet','tables/files:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_parquet','target','',0,0,'259f1cb4-eaa9-459c-9f5b-bc2ebdfcb930',2);
INSERT INTO "_penstock_positions" VALUES('part_parquet','tables/files:g','part_parquet',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_parquet','files:g','/srv/shop/long/a.parquet',4,0,'size=1795 modified=1700000000000 changed=1798875333929 id=794838:1798875333926684759 read=1795:9c7c209abe05ea0 path=long/a.parquet',2);
INSERT INTO "_penstock_positions" VALUES('part_s3','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_s3','homes','/srv/shop/part_s3.json',0,0,'15745e1d0da2',2);
INSERT INTO "_penstock_positions" VALUES('part_s3','tables/s3:g','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_s3','target','',0,0,'8e5c190b-8f12-4df3-bfc3-3a15aa5e59fc',2);
INSERT INTO "_penstock_positions" VALUES('part_s3','tables/s3:g','part_s3',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_s3','s3:g','stored/long/a.jsonl.gz',4,0,'size=875 modified=1798875337985 read=327680:4490dd9b89cf7cd0 last=66066:25ecbdf4ec3c5b50 tag="ef3a52188cc03c1b4361279428df1202" path=stored/long/a.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('part_http','homes','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_http','homes','/srv/shop/part_http.sql',0,0,'d8482dde63fd',2);
INSERT INTO "_penstock_positions" VALUES('part_http','tables/http:part_http','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_http','target','',0,0,'a6af87e0-9f6e-4b87-b549-e0e2be21a546',2);
INSERT INTO "_penstock_positions" VALUES('part_http','tables/http:part_http','part_http',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('part_http','http:part_http','http://127.0.0.1:37451/long/a.jsonl.gz#d57126f2',4,0,'size=875 modified=0 read=327680:4490dd9b89cf7cd0 last=66066:25ecbdf4ec3c5b50 tag="51ff8f09e3e9eafe" path=http://127.0.0.1:37451/long/a.jsonl.gz#d57126f2',2);
INSERT INTO "_penstock_positions" VALUES('reset','homes','',3,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('reset','homes','/srv/shop/reset.json',0,0,'9fb3a2a59330',2);
INSERT INTO "_penstock_positions" VALUES('reset','replays','',2,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('reset','resets','',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('reset','files:g','/srv/shop/in/a.jsonl',0,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('reset','files:g','/srv/shop/in/b ü%.jsonl.gz',0,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 path=in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('backfill','homes','',2,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('backfill','homes','/srv/shop/backfill-before.json',0,0,'be889d99c11e',2);
INSERT INTO "_penstock_positions" VALUES('backfill','tables/files:g','',2,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('backfill','target','',0,0,'202ed946-2cff-4ade-8337-f3b0ca71ad7c',2);
INSERT INTO "_penstock_positions" VALUES('backfill','tables/files:g','first',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('backfill','files:g','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('backfill','files:g','/srv/shop/in/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('backfill','homes','/srv/shop/backfill.json',0,0,'be889d99c11e 35e47d0a00e6 678ba5a5a323',2);
INSERT INTO "_penstock_positions" VALUES('backfill','tables/files:g','filled',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('backfill','until/1/filled/files:g','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('backfill','until/1/filled/files:g','/srv/shop/in/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('backfill','tables/files:g','unfilled',1,0,NULL,2);
INSERT INTO "_penstock_positions" VALUES('backfill','until/1/unfilled/files:g','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('backfill','until/1/unfilled/files:g','/srv/shop/in/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz',2);
INSERT INTO "_penstock_positions" VALUES('backfill','backfill/1/filled/files:g','/srv/shop/in/a.jsonl',2,1,'size=98 modified=1700000000000 changed=1798875333929 id=794862:1798875333928032673 read=98:5d16b3232e59bc2d last=45:4854cfb807e7cb33 path=in/a.jsonl',2);
INSERT INTO "_penstock_positions" VALUES('backfill','backfill/1/filled/files:g','/srv/shop/in/b ü%.jsonl.gz',1,1,'size=58 modified=1700000000000 changed=1798875333929 id=794865:1798875333928141837 read=52:4fd153946cb51435 last=51:daae74384c5767fe path=in/b ü%.jsonl.gz',2);
CREATE TABLE "above" (
    "id",
    "day"
);
INSERT INTO "above" VALUES(1,'2031-05-01');
INSERT INTO "above" VALUES(3,'2031-05-03');
CREATE TABLE "absolute" (
    "id",
    "day"
);
INSERT INTO "absolute" VALUES(1,'2031-05-01');
INSERT INTO "absolute" VALUES(3,'2031-05-03');
CREATE TABLE "avro" (
    "id",
    "day"
);
INSERT INTO "avro" VALUES(1,'2031-05-01');
INSERT INTO "avro" VALUES(3,'2031-05-03');
CREATE TABLE "csv" (
    "id",
    "day",
    "heading"
);
INSERT INTO "csv" VALUES('1','2031-05-01','due');
INSERT INTO "csv" VALUES('3','2031-05-03','due');
CREATE TABLE "druid" (
    "__time",
    "id"
);
INSERT INTO "druid" VALUES('2031-05-01T00:00:00.000Z',1);
INSERT INTO "druid" VALUES('2031-05-03T00:00:00.000Z',3);
CREATE TABLE "files" (
    "id",
    "day",
    "file",
    "line",
    "modified"
);
INSERT INTO "files" VALUES(1,'2031-05-01','/srv/shop/in/a.jsonl',1,'2023-11-14T22:13:20.000Z');
INSERT INTO "files" VALUES(3,'2031-05-03','/srv/shop/in/b ü%.jsonl.gz',1,'2023-11-14T22:13:20.000Z');
CREATE TABLE "filled" (
    "id",
    "day"
);
INSERT INTO "filled" VALUES(1,'2031-05-01');
INSERT INTO "filled" VALUES(3,'2031-05-03');
CREATE TABLE "first" (
    "id",
    "day"
);
INSERT INTO "first" VALUES(1,'2031-05-01');
INSERT INTO "first" VALUES(3,'2031-05-03');
CREATE TABLE "grouped" (
    "__time",
    "id",
    "n"
);
INSERT INTO "grouped" VALUES('2031-05-01T00:00:00.000Z',1,1);
INSERT INTO "grouped" VALUES('2031-05-03T00:00:00.000Z',3,1);
CREATE TABLE "http" (
    "__time",
    "id"
);
INSERT INTO "http" VALUES('2031-05-01T00:00:00.000Z',1);
INSERT INTO "http" VALUES('2031-05-03T00:00:00.000Z',3);
CREATE TABLE "inline" (
    "id",
    "day"
);
INSERT INTO "inline" VALUES(1,'2031-05-01');
INSERT INTO "inline" VALUES(3,'2031-05-03');
CREATE TABLE "lat_topic" (
    "id",
    "day"
);
INSERT INTO "lat_topic" VALUES(3,'2031-05-03');
INSERT INTO "lat_topic" VALUES(1,'2031-05-01');
CREATE TABLE "parquet" (
    "id",
    "day",
    "due"
);
INSERT INTO "parquet" VALUES(1,'2031-05-01','2031-06-01');
INSERT INTO "parquet" VALUES(3,'2031-05-03','2031-06-03');
CREATE TABLE "part_csv" (
    "id",
    "day"
);
INSERT INTO "part_csv" VALUES('1','2031-05-01');
INSERT INTO "part_csv" VALUES('2','2031-05-02');
INSERT INTO "part_csv" VALUES('3','2031-05-03');
INSERT INTO "part_csv" VALUES('4','2031-05-04');
CREATE TABLE "part_gzip" (
    "id",
    "day"
);
INSERT INTO "part_gzip" VALUES(1,'2031-05-01');
INSERT INTO "part_gzip" VALUES(2,'2031-05-02');
INSERT INTO "part_gzip" VALUES(3,'2031-05-03');
INSERT INTO "part_gzip" VALUES(4,'2031-05-04');
CREATE TABLE "part_http" (
    "__time",
    "id"
);
INSERT INTO "part_http" VALUES('2031-05-01T00:00:00.000Z',1);
INSERT INTO "part_http" VALUES('2031-05-02T00:00:00.000Z',2);
INSERT INTO "part_http" VALUES('2031-05-03T00:00:00.000Z',3);
INSERT INTO "part_http" VALUES('2031-05-04T00:00:00.000Z',4);
CREATE TABLE "part_parquet" (
    "id",
    "day",
    "due",
    "size"
);
INSERT INTO "part_parquet" VALUES(1,'2031-05-01','2031-06-01',66000);
INSERT INTO "part_parquet" VALUES(2,'2031-05-02','2031-06-02',66000);
INSERT INTO "part_parquet" VALUES(3,'2031-05-03','2031-06-03',66000);
INSERT INTO "part_parquet" VALUES(4,'2031-05-04','2031-06-04',66000);
CREATE TABLE "part_plain" (
    "id",
    "day"
);
INSERT INTO "part_plain" VALUES(1,'2031-05-01');
INSERT INTO "part_plain" VALUES(2,'2031-05-02');
INSERT INTO "part_plain" VALUES(3,'2031-05-03');
INSERT INTO "part_plain" VALUES(4,'2031-05-04');
CREATE TABLE "part_s3" (
    "id",
    "day"
);
INSERT INTO "part_s3" VALUES(1,'2031-05-01');
INSERT INTO "part_s3" VALUES(2,'2031-05-02');
INSERT INTO "part_s3" VALUES(3,'2031-05-03');
INSERT INTO "part_s3" VALUES(4,'2031-05-04');
CREATE TABLE "pipeline" (
    "id",
    "day"
);
INSERT INTO "pipeline" VALUES(1,'2031-05-01');
INSERT INTO "pipeline" VALUES(3,'2031-05-03');
CREATE TABLE "records" (
    "id",
    "day"
);
INSERT INTO "records" VALUES(1,'2031-05-01');
CREATE TABLE "recreated" (
    "id",
    "day"
);
INSERT INTO "recreated" VALUES(1,'2031-05-01');
INSERT INTO "recreated" VALUES(3,'2031-05-03');
CREATE TABLE "s3" (
    "id",
    "day"
);
INSERT INTO "s3" VALUES(1,'2031-05-01');
INSERT INTO "s3" VALUES(3,'2031-05-03');
CREATE TABLE "spec" (
    "__time",
    "id"
);
INSERT INTO "spec" VALUES('2031-05-01T00:00:00.000Z',1);
INSERT INTO "spec" VALUES('2031-05-03T00:00:00.000Z',3);
CREATE TABLE "topic" (
    "id",
    "day",
    "topic",
    "part",
    "place",
    "bytes",
    "stamp"
);
INSERT INTO "topic" VALUES(3,'2031-05-03','orders',0,0,X'FF33','2023-11-14T22:13:23.000Z');
INSERT INTO "topic" VALUES(1,'2031-05-01','orders',1,0,X'FF31','2023-11-14T22:13:21.000Z');
CREATE TABLE "unfilled" (
    "id",
    "day"
);
CREATE INDEX _penstock_errors_id ON _penstock_errors (id);
COMMIT;
