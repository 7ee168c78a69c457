export GOTOOLCHAIN := go1.27.3

LINTER := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: run test build lint docs golden dist race fuzz soak bench test-tools chromium postgres procps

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

# An archive for each system, with the manual. The version comes from git.
dist:
	rm -rf dist
	set -e; for target in linux_amd64 linux_arm64 darwin_amd64 darwin_arm64; do \
		name=unscripted_$$target; \
		CGO_ENABLED=0 GOOS=$${target%_*} GOARCH=$${target#*_} go build -trimpath -buildvcs=auto -ldflags=-s -o dist/$$name/ ./cmd/unscripted; \
		cp -R README.md docs dist/$$name; \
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
	go test -run '^$$' -bench Judge ./analyzer

# The tests look for stray processes with procps.
test-tools: chromium postgres procps

chromium postgres procps:
	@.ci/install $@
