package main

import (
	"archive/tar"
	"io"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"k8s.io/client-go/util/cert"
)

func build(t *testing.T) (v1.Image, v1.Hash) {
	t.Helper()
	image, err := assemble(v1.Platform{OS: "linux", Architecture: "arm64"}, []byte("binary"), []byte("license"))
	if err != nil {
		t.Fatal(err)
	}
	digest, err := image.Digest()
	if err != nil {
		t.Fatal(err)
	}
	return image, digest
}

func TestImageIsValidReproducibleAndNotRoot(t *testing.T) {
	image, digest := build(t)
	if _, again := build(t); again != digest {
		t.Errorf("built %s, then %s", digest, again)
	}
	out := t.TempDir()
	if err := write(out, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: image})); err != nil {
		t.Fatal(err)
	}
	written, err := layout.ImageIndexFromPath(out)
	if err != nil {
		t.Fatal(err)
	}
	if err := validate.Index(written); err != nil {
		t.Error(err)
	}
	config, err := image.ConfigFile()
	if err != nil || config.Config.User != "65532:65532" || config.Architecture != "arm64" {
		t.Errorf("got %+v, %v", config, err)
	}
}

func TestImageHoldsPublicRoots(t *testing.T) {
	image, _ := build(t)
	files := mutate.Extract(image)
	defer func() { _ = files.Close() }()
	archive := tar.NewReader(files)
	for {
		header, err := archive.Next()
		if err != nil {
			t.Fatalf("no CA roots: %v", err)
		}
		if header.Name == "etc/ssl/certs/ca-certificates.crt" {
			break
		}
	}
	text, err := io.ReadAll(archive)
	if err != nil {
		t.Fatal(err)
	}
	if found, err := cert.ParseCertsPEM(text); len(found) < 50 {
		t.Errorf("got %d roots, %v", len(found), err)
	}
}

func TestPushNeedsARegistryAndATag(t *testing.T) {
	for _, target := range []string{"raygate", "team/raygate:1", "registry.test/raygate"} {
		if err := run(t.Context(), nil, t.TempDir(), target, ""); err == nil || !strings.Contains(err.Error(), "is not REGISTRY/REPOSITORY:TAG") {
			t.Errorf("%s: got %v", target, err)
		}
	}
}

func TestTheChartGoesBesideTheImage(t *testing.T) {
	for _, c := range []struct{ image, chart, want string }{
		{"registry.test/platform/raygate:v1.2.3", "", "registry.test/platform/charts/raygate 1.2.3"},
		{"registry.test:5000/raygate:1.2", "", "registry.test:5000/charts/raygate 0.0.0-tag-1-2"},
		{"registry.test/raygate:pr_07", "oci://helm.test/raygate-chart", "helm.test/raygate-chart 0.0.0-tag-pr-07"},
	} {
		to, err := parseDestination(c.image, c.chart)
		if err != nil {
			t.Fatal(err)
		}
		if got := to.chart.Name() + " " + chartVersion(to.image.TagStr()); got != c.want {
			t.Errorf("%s: got %s, want %s", c.image, got, c.want)
		}
	}
	if to, err := parseDestination("registry.test/raygate:1", "none"); err != nil || to.chart != nil {
		t.Errorf("with none, got %v, %v", to, err)
	}
}
