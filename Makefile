PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
EXTRAS := .venv/.extras
GATE := $(BIN)/tracemark test --known conformance/known
# Where Node is missing, Tracemark fetches it into its cache.
WITH_NODE = export PATH="$$PATH:$$(dirname "$$($(BIN)/python -c \
	'from tracemark._support.npm import node_program; print(node_program("npm"))')")";
LIVE_MODEL := HuggingFaceTB/SmolLM2-135M-Instruct
PUBLISHED := nemoir-python nemoir-web nemoir-web-native
FRAMEWORKS := pydantic-ai langchain strands agent-framework openai-agents vercel-ai
VERCEL_AI := harness/tracemark/backends/frameworks/vercel_ai
# Hundreds of tests start a process, and without cached bytecode each would compile all it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: conformance test lint unit crate gates frameworks lab browser sessions live \
	interop package matrix mutants bench generated

## Replay the suites on the reference. Needs Python alone.
conformance: $(READY)
	$(BIN)/pytest conformance/

## Every check and test. The parts go two at a time, the longest first; the real model has both cores.
test: $(EXTRAS) browser-lab/node_modules/.package-lock.json
	$(MAKE) -j 2 --output-sync unit lint conformance browser package sessions crate gates \
		$(FRAMEWORKS:%=framework-%) interop
	$(MAKE) live

lint: $(EXTRAS) browser-lab/node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	for folder in cells compiler gate mutation provider runtime; do $(BIN)/mypy harness/benchmarks/$$folder || exit; done
	$(BIN)/lint-imports --no-logo
	$(WITH_NODE) cd browser-lab && npm run check
	$(WITH_NODE) cd harness/benchmarks && ../../browser-lab/node_modules/.bin/biome lint --error-on-warnings .
	$(WITH_NODE) PATH="$(CURDIR)/browser-lab/node_modules/.bin:$$PATH"; cd $(VERCEL_AI) && \
		npm ci --ignore-scripts --no-audit --loglevel=error && tsc && biome check --error-on-warnings

## rustfmt, clippy, the native tests, and a check that the committed wasm is current.
crate: $(READY)
	$(BIN)/python crate/build.py check

unit: $(READY)
	$(BIN)/pytest harness/tests fixtures -n 2 --dist loadfile -q --durations 10

gates: $(READY)
	$(GATE) conformance $(PUBLISHED:%=--backend %) --report reports/published

## The loop suite on each agent framework, two at a time.
frameworks: $(READY)
	$(MAKE) -j 2 --keep-going --output-sync $(FRAMEWORKS:%=framework-%)

framework-%: $(READY)
	$(GATE) conformance/loops-*.suite.yaml --backend $* --report reports/frameworks/$*

lab: browser sessions live

browser: $(READY)
	$(GATE) conformance --backend browser --backend webllm --report reports/lab

sessions: $(READY)
	$(GATE) browser-lab/conformance --backend reference-session --backend nemoir-session --report reports/sessions

live: $(READY)
	$(BIN)/tracemark lab live --model $(LIVE_MODEL) --report reports/live

## OpenAIModel on a real llama.cpp server, and LiteLLM on the scripted provider.
interop: $(READY)
	$(BIN)/pytest harness/interop -q

## Install the wheel, the sdist and a git URL outside the checkout, and use each.
## Run the suites on the lowest allowed versions, and on the newest Python.
package: $(READY)
	$(BIN)/pytest harness/packaging -q

## Rewrite reports/matrix.md.
matrix: gates frameworks lab
	$(GATE) conformance --report reports/reference
	$(BIN)/tracemark report $(addprefix reports/,reference published frameworks lab sessions live) --out reports/all
	cp reports/all/summary.md reports/matrix.md

## How many mutants the suites kill: the reference's, and the published runtimes'.
mutants: $(EXTRAS)
	$(BIN)/python harness/benchmarks/mutation/run.py
	for runtime in python web; do $(BIN)/python harness/benchmarks/gate/run.py $$runtime || exit; done

## Rewrite the published schemas, and the TypeScript types of the protocol.
generated: $(READY) browser-lab/node_modules/.package-lock.json
	$(BIN)/tracemark schema suite > docs/suite.schema.json
	$(BIN)/tracemark schema protocol > docs/protocol.schema.json
	$(BIN)/tracemark schema ir > docs/ir.schema.json
	$(WITH_NODE) cd browser-lab && npm run -s types > src/protocol-types.ts

## PUBLISHED_VM=PATH adds the published cell VM.
bench: $(EXTRAS)
	$(BIN)/python harness/benchmarks/runtime/run.py
	$(BIN)/python harness/benchmarks/compiler/run.py
	$(BIN)/python harness/benchmarks/interfaces.py
	$(BIN)/python harness/benchmarks/simulate.py
	$(BIN)/python harness/benchmarks/provider/run.py
	$(BIN)/python harness/benchmarks/cells/run.py $(PUBLISHED_VM:%=--published-vm %)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e '.[dev,lab]'
	touch $@

$(EXTRAS): $(READY)
	$(BIN)/pip install -q -c constraints.txt -e '.[bench,mutation]'
	touch $@

browser-lab/node_modules/.package-lock.json: browser-lab/package-lock.json | $(READY)
	$(WITH_NODE) cd browser-lab && npm ci --ignore-scripts
