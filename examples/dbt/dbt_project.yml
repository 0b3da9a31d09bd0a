name: baskets
profile: baskets
seed-paths: ["../../datasets"]
flags:
  send_anonymous_usage_stats: false
models:
  baskets:
    +materialized: table
