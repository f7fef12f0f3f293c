PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check --no-compile --constraint constraints.txt
# uv is several times quicker. It reads none of pip's settings, so behind a mirror pip takes over.
install = $(BIN)/uv pip install --no-config --python .venv --constraint constraints.txt --editable "$1" \
	|| $(PIP) --editable "$1"
# Two workers take a file at a time, with one thread each so that they do not fight for the cores.
PYTEST := CATLIB_SITE=_build/test/_build/html TQDM_DISABLE=1 OMP_NUM_THREADS=1 \
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile --no-loadscope-reorder
NOTEBOOKS ?= $(wildcard book/*.ipynb book/projects/*.ipynb book/solutions/*.ipynb)
HAS_TORCH = $(shell $(BIN)/python -c "import importlib.util as u; print(u.find_spec('torch') or '')")
NEED_TORCH = $(if $(HAS_TORCH)$(CI),,book/15-pytorch.ipynb book/solutions/15-pytorch.ipynb)
NEED_MODELS = $(if $(wildcard .venv/installed-models)$(CI),,book/solutions/project-4-gpt.ipynb)
LEFT_OUT = $(strip $(NEED_TORCH) $(NEED_MODELS))
BENCHMARKS ?= accuracy softmax decoding regression trees page gpt word2vec word2vec_compile \
	word2vec_reading word2vec_scaling word2vec_step

.PHONY: read book pdf torch models test test-all test-site lint check-scripts bench lab refresh pins \
	translations

read: .venv/installed
	@$(BIN)/catlib-book read

book: .venv/installed
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going --quiet
	@echo "Open file://$(CURDIR)/_build/html/index.html, or use make read to answer in the page."

# It prints, and is linked from, the site of `make book` if there is one, or else that of `make read`.
pdf: .venv/installed-pdf $(if $(wildcard _build/html),book)
	$(BIN)/catlib-book pdf $(wildcard _build/html)

# Through pip, whose settings may name a source of the far smaller build for the CPU.
torch: .venv/installed
	$(PIP) --editable ".[torch]"
	@$(BIN)/python -c "import importlib.util as u; u.find_spec('torch') or exit('PyTorch does not exist for Intel Macs.')"

# Fetched here so that the download's messages stay out of the notebook's outputs.
models: .venv/installed-models
	$(BIN)/python -c "import catlib_book; catlib_book.load_pretrained('distilbert/distilgpt2')"

test: .venv/installed-dev
	@$(MAKE) --no-print-directory --jobs 2 test-site lint
	$(PYTEST) -m "not slow"
	-@$(BIN)/python -m tools.translations

# The notebooks come last: most are short, so both workers finish together.
test-all: test
	$(PYTEST) -m "slow or notebook" -p tools.stale_pictures --nbval --nbval-current-env \
		tests $(filter-out $(LEFT_OUT),$(NOTEBOOKS))
	$(if $(LEFT_OUT),@echo "Skipped $(LEFT_OUT) and their tests; make torch models adds them.")

test-site:
	rm -rf _build/test
	$(BIN)/jupyter-book build . --path-output _build/test --warningiserror --keep-going --quiet >/dev/null

lint: check-scripts
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

ifneq ($(shell command -v npm)$(CI),)
check-scripts: node_modules/.package-lock.json
	npm run --silent check
else
check-scripts:
	@echo "Skipping the checks of the site's JavaScript, which need Node.js and npm."
endif

bench: .venv/installed-dev
	set -e; for topic in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$topic; done

# JupyterLab strips the stored sliders from a notebook that it has not been told to trust.
lab: .venv/installed
	$(BIN)/jupyter-trust $(NOTEBOOKS)
	$(BIN)/jupyter-lab book

refresh: .venv/installed
	$(BIN)/python -m tools.refresh $(NOTEBOOKS)

translations: .venv/installed
	@$(BIN)/python -m tools.translations

# Every pin stays as it is, so delete the line of one that should move. wn is pure Python, but has no wheel.
pins: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras \
		--only-binary :all: --no-binary wn --no-annotate --custom-compile-command "make pins" \
		--constraint constraints.txt \
		$(addprefix --no-emit-package ,pip setuptools wheel) pyproject.toml --output-file constraints.txt

.venv/installed: pyproject.toml constraints.txt
	@echo "Installing into .venv."
	@$(PYTHON) -m venv .venv
	@$(PIP) --quiet uv
	@$(call install,.)
	@touch $@

.venv/installed-%: .venv/installed
	@$(call install,.[$*])
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --silent
