.DEFAULT_GOAL := build
.PHONY: build images dist test test-rig test-dashboard test-mpi test-install test-packaging fuzz drill bench benchmark soak lint format demo clean help
.NOTPARALLEL:

build: ## Build the programs into bin/, and the limiter
	@scripts/build
	@scripts/native common/limiter

images: ## Build the container images into target/images/
	@scripts/images all

dist: ## Build an archive of the programs and the chart into target/dist/
	@scripts/dist

test: ## Run the tests of the product, the end-to-end ones too
	@scripts/test

test-rig: build ## Test the demo, a gang of 1,000, a hub's slower failures, the sandbox itself, and that the simulation catches planted faults
	@scripts/test-rig

test-dashboard: ## Test the dashboard's pages in Chromium
	@scripts/test-dashboard

test-mpi: build ## Run an MPI job on a real kubelet with cluster DNS; it needs root
	@scripts/test-mpi

test-install: build ## Install, upgrade and remove the chart on a real kubelet; it needs root
	@scripts/test-install

test-packaging: ## Try the archive, a push to a registry, and arm64 under QEMU; it needs Debian
	@scripts/test-packaging

fuzz: ## Fuzz each parser for 30 s, or FUZZ_SECONDS
	@scripts/fuzz

drill: build ## Run 2,000 pods on two replicas while parts are killed at random; SEED=N repeats a run
	@scripts/maven --quiet --projects test/e2e --also-make test -Dtest=LongDrill -Dseed=$(SEED) -Dsurefire.failIfNoSpecifiedTests=false

bench: build ## Measure the speed of the engine, and of both lanes beside other schedulers
	@scripts/bench engine
	@scripts/bench cluster $(if $(PEER),--peer "$(PEER)") $(if $(PEER_CONTROLLERS),--peer "$(PEER_CONTROLLERS)") $(if $(PEER_CRDS),--peer-crds "$(abspath $(PEER_CRDS))")

benchmark: ## Measure placement, the daemons and the limiter; it needs root
	@scripts/benchmark

soak: ## Simulate the engine for longer; SEEDS=FROM..TO chooses the runs
	@scripts/maven --quiet --projects extender/engine test -Dtest=SimulationTest -Dseeds=$(or $(SEEDS),1..20000)

lint: ## Check formatting, Checkstyle, ShellCheck, the chart and the dashboard's types
	@scripts/lint

format: ## Format the Java and C code
	@scripts/maven --quiet spotless:apply
	@scripts/native common/limiter format

demo: ## Start a sandbox and place training gangs and inference pods on it
	@scripts/demo

clean: ## Remove what was built, keeping .tools/ and sandboxes
	rm -rf bin target */target */*/target

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 }' Makefile
