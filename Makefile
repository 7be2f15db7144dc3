# Naming a shell stops older versions of make from looking commands up on their own, stale PATH.
SHELL := bash

# Where .ci/setup puts Rust and Node when the system's own are missing or too old.
CARGO_BIN := $(or $(CARGO_HOME),$(HOME)/.cargo)/bin
ifeq (,$(findstring :$(CARGO_BIN):,:$(PATH):))
PATH := $(CARGO_BIN):$(PATH)
endif
export PATH := $(CURDIR)/target/tools/node/bin:$(PATH)

# Always the whole workspace: `-p` resolves other features, and their crates would be built again.
WORKSPACE := --workspace --locked
TARGET := $(or $(CARGO_TARGET_DIR),target)
DESKTOP := $(TARGET)/debug/backsight-desktop
BIN := $(CARGO_BIN)
BINDINGS := ui/src/bindings.ts
NODE_MODULES := ui/node_modules/.package-lock.json
READERS := target/tools/python/installed

# Prerequisites are steps, and run in the order written.
.NOTPARALLEL:
.PHONY: help run check test licences honesty bench package install lint fmt bindings
.PHONY: setup-build setup-lint setup-test setup-bench build release lint-ui test-ui lint-rust test-rust

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-10s%s\n", $$1, $$2 }' Makefile

run: build ## Open the window; STORE=FILE opens that store
	"$(DESKTOP)" $(if $(STORE),"$(STORE)")

test: setup-test lint-ui test-ui lint-rust test-rust ## Run every check and test, as CI does

check: setup-lint $(NODE_MODULES) ## After an edit: formatting, clippy and the UI's types, with nothing built or run
	cargo fmt --all --check
	cargo clippy $(WORKSPACE) --all-targets -- -D warnings
	cd ui && npm run typecheck

licences: ## Check the crates' licences and bans; it needs cargo-deny
	cargo deny $(WORKSPACE) check licenses bans

honesty: setup-build $(NODE_MODULES) ## Simulate 2,000 agents in each world, and print how often luck is taken for skill
	cargo test $(WORKSPACE) --test product -- --ignored --nocapture the_whole_benchmark

bench: setup-bench release ## Time the release build beside its peers; BENCH=--help lists the options
	python3 tests/bench/run.py $(BENCH)

package: release ## Make this system's installer, in target/release/bundle
	bash src-tauri/packaging/bundle

install: release ## Put both programs in Cargo's bin folder, or in BIN=FOLDER
	install -d "$(BIN)"
	install "$(TARGET)/release/backsight" "$(TARGET)/release/backsight-desktop" "$(BIN)"

lint: setup-lint lint-ui lint-rust ## Check formatting, lints and types

fmt: setup-lint $(NODE_MODULES) ## Format the Rust and the UI
	cargo fmt --all
	cd ui && npm run format

bindings: build ## Rewrite ui/src/bindings.ts from the Rust types
	"$(DESKTOP)" --bindings $(BINDINGS)

setup-build setup-lint setup-test setup-bench:
	@bash .ci/setup $(@:setup-%=%)

$(NODE_MODULES): ui/package-lock.json
	cd ui && npm ci --include=dev

$(READERS): tests/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-compile --disable-pip-version-check -r $<
	touch $@

# src-tauri/build.rs builds the UI.
build: setup-build $(NODE_MODULES)
	cargo build $(WORKSPACE) --bins

release: setup-build $(NODE_MODULES)
	cargo build --release $(WORKSPACE) --bins

lint-ui: $(NODE_MODULES)
	cd ui && npm run lint
	cd ui && npm run typecheck

test-ui: $(NODE_MODULES)
	cd ui && npm test
	cd ui && npm run build

lint-rust:
	cargo fmt --all --check
	cargo clippy $(WORKSPACE) --all-targets -- -D warnings

# The tests include the check for stale bindings, and start a virtual display of their own.
test-rust: $(READERS)
	cargo test $(WORKSPACE)
