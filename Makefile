CARGO ?= cargo
CURVES ?= $(wildcard curves/*.toml)
PROFILE ?= release
WINNABLE = $(CARGO) run --quiet --profile $(PROFILE) --locked --

.PHONY: catalogue verify test bench release-check outside-check cross-check bench-quest
.PHONY: fuzz semver-check adapters bench-adapters bench-korf bench-calibrate bench-play bench-release bench-climb
.PHONY: bench-studio bench-players demystify wheel npm catalogue-check

# Turns every curve into proved levels and code, under generated/. THREADS=1 gives the same bytes.
catalogue:
	$(WINNABLE) generate $(CURVES) $(if $(THREADS),--threads $(THREADS))

# Checks that generated/ is current, and proves its levels again.
verify:
	$(WINNABLE) verify $(CURVES)

# Plain `cargo test` builds the examples too, which only `.ci/run` uses.
test:
	$(CARGO) test --locked --no-fail-fast --lib --test cli
	$(CARGO) test --locked --doc

# Races winnable against its peers: see docs/performance.md. ROWS="sort mines" runs only those.
bench:
	$(CARGO) build --locked --profile $(PROFILE) --target-dir target --features unstable-bench --bin winnable --example inner
	$(CARGO) run --locked --profile $(PROFILE) --target-dir target --manifest-path benches/peers/Cargo.toml -- $(if $(QUICK),--quick) $(ROWS)

# The peer of the row `explain`. Building it needs a C++ compiler, CMake and libclang.
demystify:
	$(CARGO) install --locked --root target/demystify --bin demystify demystify@0.4.0

# A package for pip or npm, in target/packages: see docs/install.md. BINARY=FILE packs a program that is
# already built, and TARGET=TRIPLE says what for, if not for this machine.
wheel npm:
	$(if $(BINARY),,$(CARGO) build --release --locked --target-dir target $(if $(TARGET),--target $(TARGET)))
	python3 -B packaging/pack.py $@ --binary "$(or $(BINARY),target/$(TARGET)/release/winnable)" $(if $(TARGET),--target $(TARGET))

# The checks that are too slow for CI.
release-check: fuzz cross-check catalogue-check
	.ci/install
	$(CARGO) test --locked --test ci -- --ignored --skip outside::

# Checks against other people's data, in the folder DATA. tests/ci/outside.rs lists the files.
outside-check:
	$(if $(DATA),,$(error name the folder of data: make outside-check DATA=folder))
	.ci/install
	DATA="$(DATA)" $(CARGO) test --locked --test ci -- --ignored outside::

# The curves still make the committed catalogues. It uses the binary of `make test`, which `cargo run` would build again.
catalogue-check:
	$(CARGO) test --locked --no-run --test cli
	$(or $(CARGO_TARGET_DIR),target)/debug/winnable generate $(filter-out $(SKIP:%=curves/%.toml),$(CURVES))
	git diff --exit-code --stat generated

# Feeds every parser mangled files; `make test` does the same, briefly. SEED=2 mangles others.
fuzz:
	FUZZ_ROUNDS=$(or $(ROUNDS),20000) FUZZ_SEED=$(or $(SEED),1) $(CARGO) test --locked --lib fuzz

# Fails if the Rust API has broken since the commit BASELINE, by default that of release 0.1.0.
# Neither Debian nor conda-forge has the tool. It is built unoptimised, which is much quicker.
semver-check: BASELINE ?= 8783ad5
semver-check:
	$(CARGO) semver-checks --version >/dev/null 2>&1 || \
		$(CARGO) install --debug --locked cargo-semver-checks@0.51.0 \
		--config profile.dev.debug=false --config 'profile.dev.package."*".opt-level=0'
	$(CARGO) semver-checks --default-features --release-type minor --baseline-rev $(BASELINE)

# Holds quest's folds against the explicit search, on 10,000 random games.
cross-check:
	$(CARGO) test --locked --lib quest::tests::folds -- --ignored --nocapture

# Times the proofs of big adventures, and fails if one misses its target.
bench-quest:
	$(CARGO) build --quiet --release --locked
	python3 benches/quest/bench.py target/release/winnable

# Writes the JavaScript adapter and starter from the TypeScript ones.
adapters:
	node adapters/javascript/build.mjs

# A search through each adapter, beside a plain one in the adapter's own language.
bench-adapters:
	$(CARGO) build --release --locked
	python3 benches/adapters/run.py target/release/winnable

# The examples that are solved by play, beside plain scripts, and a check of their intervals.
bench-play:
	$(CARGO) build --release --locked
	python3 -B benches/play/run.py target/release/winnable $(ROWS)

# How many levels a climb solves before it reaches a rare one. The counts are the same on any machine.
bench-climb:
	$(CARGO) run --locked --profile $(PROFILE) --features unstable-bench --example climb -- $(ROWS)

# Some curves beside release 0.1.0, which it builds under target/.
bench-release:
	$(CARGO) build --release --locked
	mkdir -p target/0.1.0 && git archive 8783ad5 | tar -x -C target/0.1.0
	$(CARGO) build --release --locked --manifest-path target/0.1.0/Cargo.toml --target-dir target/0.1.0/target
	python3 -B benches/play/release.py target/release/winnable target/0.1.0 $(ROWS)

# Solves Korf's 100 fifteen-puzzles optimally, and prints the time. KORF=FILE names the boards.
bench-korf:
	$(if $(KORF),,$(error name the file of boards: make bench-korf KORF=file))
	$(CARGO) test --release --locked --test ci --no-run
	bash -c 'time $(CARGO) test --quiet --release --locked --test ci korf -- --ignored --nocapture'

# Reproduces the correlations in docs/calibrate.md, from the players' results in the folder PLAYERS.
bench-calibrate:
	$(CARGO) build --quiet --release --locked
	dotnet build examples/sokoban/Sokoban.csproj -v quiet -c Release --artifacts-path target/sokoban/build -o target/sokoban
	python3 benches/calibrate/bench.py target/release/winnable "$(PLAYERS)"

# Times `winnable players` on ten million simulated attempts.
bench-players:
	$(CARGO) build --quiet --release --locked
	python3 benches/calibrate/players.py target/release/winnable

# Times the studio's answer to an edit. ROWS="examples/ice/curve.toml" takes those curves in place of the shipped ones.
bench-studio:
	$(CARGO) build --quiet --release --locked
	python3 -B benches/studio/edits.py target/release/winnable $(ROWS)
