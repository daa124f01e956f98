// Package components holds raygate against real programs that the other suites do without: skopeo, the distribution
// registry and an older KubeRay. Its tests need the build tag components; `make test-components` runs them.
package components
