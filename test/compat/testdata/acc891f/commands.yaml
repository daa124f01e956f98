- report: check.json
  exitCode: 1
  args: check --config config.yaml --assume-complete manifests/state.yaml manifests/workloads.yaml -o json
- report: config.json
  exitCode: 1
  args: check --config config.yaml --assume-complete manifests/state.yaml manifests/configured.yaml -o json
- report: constraints.json
  exitCode: 1
  args: check --config config.yaml --assume-complete --constraints constraints.yaml manifests/state.yaml manifests/workloads.yaml manifests/stream.yaml -o json
- report: warnings.json
  exitCode: 0
  args: check --no-registry manifests/stream.yaml -o json
- report: fail-on-warning.json
  exitCode: 1
  args: check --no-registry --fail-on warning manifests/stream.yaml -o json
- report: invalid.json
  exitCode: 2
  args: check --no-registry invalid.yaml absent.yaml -o json
- report: fix.json
  exitCode: 0
  args: fix -w --config config.yaml --assume-complete manifests/state.yaml manifests/stream.yaml -o json
