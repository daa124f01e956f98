// Package install tests the chart, the plain manifests and `raygate doctor` against a real API server,
// garbage collector and Gatekeeper. Processes stand in for raygate's pods; test/node runs real ones.
package install
