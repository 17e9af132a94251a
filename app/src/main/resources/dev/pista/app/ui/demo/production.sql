-- A hotfix that never reached the files or staging.
CREATE INDEX orders_unpaid_hotfix_idx ON orders (placed_at) WHERE status = 'placed';
