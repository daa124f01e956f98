// Package helmchart packages deploy/chart, and pushes it to an OCI registry.
package helmchart

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/raygate/raygate/test/tools"
)

// Release says what a packaged chart is called, and which image it runs.
type Release struct {
	// Version is a semantic version, as Helm demands.
	Version string
	// ImageRepository, if set, becomes the default of image.repository. ImageTag becomes the appVersion.
	ImageRepository, ImageTag string
}

// Package writes the chart's archive into a folder, and returns its path.
func (r Release) Package(ctx context.Context, out string) (string, error) {
	helm, err := tools.Path(ctx, tools.Helm)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "raygate-chart-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := r.copyChart(dir); err != nil {
		return "", err
	}
	output, err := exec.CommandContext(ctx, helm, "package", dir, "--version", r.Version, "--app-version", r.ImageTag, "-d", out).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("helm package: %w\n%s", err, output)
	}
	return filepath.Join(out, "raygate-"+r.Version+".tgz"), nil
}

// copyChart edits values.yaml as text, so that `helm show values` keeps its comments.
func (r Release) copyChart(to string) error {
	root, err := tools.Root()
	if err != nil {
		return err
	}
	if err := os.CopyFS(to, os.DirFS(filepath.Join(root, "deploy", "chart"))); err != nil {
		return err
	}
	file := filepath.Join(to, "values.yaml")
	values, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, bytes.Replace(values, []byte(`repository: ""`), fmt.Appendf(nil, "repository: %q", r.ImageRepository), 1), 0o644)
}

// Push stores the chart as `helm push` would, but with the login and transport that the image is pushed with.
func (r Release) Push(ctx context.Context, to name.Repository, options ...remote.Option) error {
	dir, err := os.MkdirTemp("", "raygate-chart-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path, err := r.Package(ctx, dir)
	if err != nil {
		return err
	}
	archive, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	metadata := fmt.Appendf(nil, `{"apiVersion":"v2","name":"raygate","version":%q,"appVersion":%q}`, r.Version, r.ImageTag)
	config, err := upload(to, static.NewLayer(metadata, "application/vnd.cncf.helm.config.v1+json"), options)
	if err != nil {
		return err
	}
	content, err := upload(to, static.NewLayer(archive, "application/vnd.cncf.helm.chart.content.v1.tar+gzip"), options)
	if err != nil {
		return err
	}
	manifest, err := json.Marshal(v1.Manifest{SchemaVersion: 2, MediaType: types.OCIManifestSchema1, Config: *config, Layers: []v1.Descriptor{*content}})
	if err != nil {
		return err
	}
	return remote.Put(to.Tag(r.Version), &remote.Descriptor{Descriptor: v1.Descriptor{MediaType: types.OCIManifestSchema1}, Manifest: manifest}, options...)
}

func upload(to name.Repository, blob v1.Layer, options []remote.Option) (*v1.Descriptor, error) {
	if err := remote.WriteLayer(to, blob, options...); err != nil {
		return nil, err
	}
	return partial.Descriptor(blob)
}
