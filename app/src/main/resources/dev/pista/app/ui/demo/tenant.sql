-- The rows of one tenant. Each has another number of orders, so that their plans have other sizes.
INSERT INTO customers (email, name, country)
SELECT 'customer' || n || '@example.com', 'Customer ' || n, 'DE' FROM generate_series(1, 200) AS n;

INSERT INTO products (sku, title, price_cents, legacy_code)
SELECT 'SKU-' || n, 'Lamp no. ' || n, 500 + n, 'L' || n FROM generate_series(1, 50) AS n;

INSERT INTO orders (customer_id, total_cents) SELECT 1 + n % 200, 500 + n FROM generate_series(1, :orders) AS n;

INSERT INTO reviews (product_id, stars, body)
SELECT 1 + n % 50, 1 + n % 5, 'Delivered with order ' || n || '.' FROM generate_series(1, :orders / 4) AS n;

ANALYZE customers, products, orders, order_items, reviews;
