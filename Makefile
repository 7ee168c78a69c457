export GOTOOLCHAIN := go1.27.3

LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: run test build lint docs golden picture model dist race fuzz soak bench test-tools chromium postgres procps

# The URL reaches the program through the environment, so that the shell leaves its ? and & alone.
run: export PAGE := $(value URL)
unexport URL
run: build chromium
	@if [ -n "$$PAGE" ]; then bin/unscripted analyze "$$PAGE"; \
	else bin/unscripted analyze https://shop.example/ --from fixtures/sites/shop; fi

# The tests mostly wait for a browser, so more run at once than there are cores.
test: test-tools
	go test -parallel 4 ./...

build:
	CGO_ENABLED=0 go build -trimpath -o bin/unscripted ./cmd/unscripted

lint:
	go run $(LINTER) run
	go vet -tags soak ./...

# Rewrites the generated files in docs/.
docs:
	UPDATE=1 go test -count 1 -run Generated ./...

# Rewrites the golden files and the saved snapshots. Read the diff before you commit it.
golden:
	go test -count 1 ./analyzer -run Golden -update
	go test -count 1 ./analyzer/internal/judge -update

# Rewrites the README's picture of the HTML report.
picture: build chromium
	set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	bin/unscripted analyze https://shop.example/ --from fixtures/sites/shop -o "$$work/report.html"; \
	$${UNSCRIPTED_CHROMIUM:-chromium-headless-shell} --headless --no-sandbox --hide-scrollbars --user-data-dir="$$work" \
		--window-size=900,760 --screenshot=docs/report.png "file://$$work/report.html"

# Trains the model of main text again, and prints its cross-validated figures. It needs git, and Python with LightGBM 4.7.
PYTHON := python3
WCXB := https://github.com/Murrough-Foley/web-content-extraction-benchmark
model:
	set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	git clone --quiet --no-checkout $(WCXB) "$$work/wcxb"; \
	git -C "$$work/wcxb" checkout --quiet c039d5ee9f5a -- dev; \
	go run ./analyzer/internal/train "$$work/wcxb/dev" "$$work/examples"; \
	$(PYTHON) analyzer/internal/train/train.py "$$work/examples" analyzer/internal/read/page/main_text.model

# An archive for each system, with the manual and the notices. The version comes from git.
dist:
	rm -rf dist
	set -e; for target in linux_amd64 linux_arm64 darwin_amd64 darwin_arm64; do \
		name=unscripted_$$target; \
		CGO_ENABLED=0 GOOS=$${target%_*} GOARCH=$${target#*_} go build -trimpath -buildvcs=auto -ldflags=-s -o dist/$$name/ ./cmd/unscripted; \
		cp -R README.md docs dist/$$name; \
		GOOS=$${target%_*} GOARCH=$${target#*_} .ci/notices > dist/$$name/NOTICES.txt; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) *.tar.gz > SHA256SUMS

race: test-tools
	go test -race -timeout 30m ./...

FUZZTIME := 30s
fuzz:
	set -e; grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x "$$(dirname "$$file")"; \
	done

soak: test-tools
	go test -tags soak -run Soak -v -timeout 1h -p 1 ./...

bench: build chromium
	cd fixtures/bench && npm install
	node fixtures/bench/bench.mjs bin/unscripted
	go test -run '^$$' -bench . -p 1 ./analyzer ./analyzer/internal/search ./analyzer/internal/audit/verify/accesslog

# The tests look for stray processes with procps.
test-tools: chromium postgres procps

chromium postgres procps:
	@.ci/install $@
