baskets:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: shop.duckdb
    postgres:
      type: postgres
      host: "{{ env_var('PGHOST', 'localhost') }}"
      port: "{{ env_var('PGPORT', '5432') | int }}"
      user: "{{ env_var('PGUSER', 'analyst') }}"
      password: "{{ env_var('PGPASSWORD', '') }}"
      dbname: "{{ env_var('PGDATABASE', 'shop') }}"
      schema: public
