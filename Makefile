PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench check-install

demo: .venv/has-core
	$(BIN)/sqlmine mine datasets/synthetic_orders.csv --basket order_id --item product

test: .venv/has-test
	$(BIN)/python -m pytest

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

.venv/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check \
		--editable ".$(if $(filter-out core,$*),[$*])"
	touch $@
