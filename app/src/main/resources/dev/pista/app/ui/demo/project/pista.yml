format-version: 1
schemas: [public]
environments:
  staging:
    connection: Demo staging
  production:
    after: staging
    connection: Demo production
    dbname: shop_tenants
    tenants: tenant_*
