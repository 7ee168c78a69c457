version: "2"

run:
  build-tags: [soak]

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - lll
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        no-io:
          files: ["**/internal/read/**", "**/internal/judge/**", "**/internal/assemble/**", "**/internal/evidence/**", "!$test"]
          deny:
            - {pkg: "os", desc: &pure "read and judge do no I/O; gather what you need first"}
            - {pkg: "net$", desc: *pure}
            - {pkg: "syscall", desc: *pure}
            - {pkg: "database", desc: *pure}
            - {pkg: "github.com/unscripted-project/unscripted/render$", desc: *pure}
            - {pkg: "github.com/unscripted-project/unscripted/signer", desc: *pure}
            - {pkg: "github.com/unscripted-project/unscripted/analyzer/internal/web/", desc: *pure}
            - {pkg: "github.com/unscripted-project/unscripted/analyzer/internal/gather", desc: *pure}
            - {pkg: "github.com/unscripted-project/unscripted/analyzer/internal/audit", desc: *pure}
        no-report-types:
          files: ["**/internal/write/**"]
          deny:
            - {pkg: "github.com/unscripted-project/unscripted/analyzer/report", desc: "write knows only the outline"}
    forbidigo:
      forbid:
        - {pattern: '^http\.(Get|Head|Post|PostForm|DefaultClient|DefaultTransport)$', msg: "every request goes through internal/web/fetch"}
        - {pattern: '^http\.(Client|Transport|Request|NewRequest\w*)$', msg: "read and judge make no requests"}
    lll:
      line-length: 140
      tab-width: 1
    misspell:
      mode: restricted # comments only: strings hold other languages
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      - {linters: [forbidigo, lll], path: _test\.go}
      - {linters: [forbidigo], path: ^signer/}
      - {linters: [forbidigo], text: make no requests, path-except: /internal/(read|judge|assemble|evidence)/}
      - {linters: [lll], source: '(help|doc):"'} # a struct's tag cannot be broken

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
