PYTHON ?= python3
BIN := .venv/bin
PYTEST := PATH="$$PATH:$(CURDIR)/.venv/dbt/bin" $(BIN)/python -m pytest -n 2 --dist loadgroup

.PHONY: demo test test-slow test-all lint bench check-install

demo: .venv/has-core
	$(BIN)/sqlmine mine datasets/synthetic_orders.csv --basket order_id --item product

# Tests that need a program which is missing are skipped, and say how to get it.
test: .venv/has-test
	$(PYTEST) -m "not slow"

# Spark, the features on PostgreSQL and ClickHouse, the report in a browser, and other long tests.
test-slow: .venv/has-test
	$(PYTEST) -m "slow and not exhaustive"

# Those two, and the tests on Spark that CI has no time for. SQLMINE_SPARK=connect runs them over Connect.
test-all: .venv/has-test
	$(PYTEST)

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# make bench FIMI=folder SUITES="itemsets apriori"
bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(if $(FIMI),--fimi $(FIMI)) $(SUITES)

check-install: .venv/has-lint
	.ci/check-install

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Apart, because dbt and mypy need different versions of one package. Later dbt downloads at install,
# and this one pins a mashumaro that fails on Python 3.14 and later.
.venv/dbt: | $(BIN)/python
	$(PYTHON) -m venv $@
	$@/bin/pip install --quiet --disable-pip-version-check 'dbt-core<1.12' dbt-duckdb dbt-postgres 'duckdb>=2'
	$@/bin/pip install --quiet --disable-pip-version-check --no-deps mashumaro==3.17

# The peer of the suite `pairs`, which has no build for a later Python.
.venv/fastapriori: | $(BIN)/python
	python3.13 -m venv $@
	$@/bin/pip install --quiet --disable-pip-version-check duckdb fastapriori pandas pyarrow

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check \
		--editable ".$(if $(filter-out core,$*),[$*])"
	touch $@
