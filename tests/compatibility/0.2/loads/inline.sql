CREATE BATCH PIPELINE inline
SOURCE INLINE '{"id": 1, "day": "2031-05-01", "due": "2031-06-01"}
{"id": 2, "day": "soon", "due": "2031-06-02"}
{"id": 3, "day": "2031-05-03", "due": "2031-06-03"}
'
EXTRACT FORMAT json
INTO inline SELECT $id AS id, CAST($day AS DATE) AS day;
