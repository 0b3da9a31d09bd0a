#!/usr/bin/env sh
# Writes the three mined models, for duckdb or postgres. Run it again only to change an argument.
set -eu
cd "$(dirname "$0")"
dialect=${1:-duckdb}
mkdir -p models/mined

model() {
    name=$1 lines=$2
    shift 2
    sqlmine sql "select * from {{ ref('$lines') }}" --select --dialect "$dialect" \
        --basket order_id --item product_id --label product "$@" > "models/mined/$name.sql"
}

model rules_by_store order_lines --by store --values revenue=price --min-support 2% --max-size 3
model bought_together order_lines --related --across category --n 3 --min-count 10
model recent_rules last_90_days --min-support 2% --max-size 3
