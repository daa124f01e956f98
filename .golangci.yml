version: "2"
run:
  build-tags: [node, components]
  timeout: 30m
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  exclusions:
    rules:
      - {linters: [forbidigo], path: _test\.go}
      - {linters: [forbidigo], path-except: internal/(lookup|cluster/snapshot|registry)/}
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: ^(sync\.WaitGroup|errgroup\.Group)$, msg: a panic in its goroutines would end the process; use conc or package background}
    misspell:
      ignore-rules: [licence]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
