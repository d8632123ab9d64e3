-- The table gives each column its type, so an overflow shows before it is loaded.
CREATE TABLE sales.order_lines (
    line_id UUID NOT NULL,
    order_id INT NOT NULL,
    placed_at TIMESTAMP,
    sku VARCHAR,
    qty SMALLINT,
    price DECIMAL(8, 2)
);

CREATE BATCH PIPELINE orders
SOURCE FILESYSTEM
    FILTER 'orders.jsonl'
EXTRACT
    FORMAT json
INTO sales.order_lines
SELECT
    $id AS order_id,
    TO_TIMESTAMP($placed_at, 'yyyy-MM-dd''T''HH:mm:ssXXX', 'java') AS placed_at,
    EXPLODE_OUTER($lines[].sku) AS sku,
    EXPLODE_OUTER($lines[].qty) AS qty,
    EXPLODE_OUTER($lines[].price) AS price,
    METADATA('row_id') AS line_id
WHERE $status <> 'cancelled'
INTO sales.customers
SELECT
    $customer.id AS id,
    UPPER($customer.address.country) AS country,
    TRANSFORM($parcels[].grams, g -> DOUBLE(g) / 1000) AS kilograms;
