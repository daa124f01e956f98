// Command image builds raygate's container image from nothing but Go: no daemon and no base image.
// Run it from the top of the checkout, or through `make image` and `make push`.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

func main() {
	arch := flag.String("arch", "amd64,arm64", "architectures, separated by commas")
	out := flag.String("out", "dist/image", "folder for the OCI image layout")
	push := flag.String("push", "", "also push the image to this REPOSITORY:TAG, with the credentials of `docker login`")
	chart := flag.String("chart", "", "with -push, the REGISTRY/REPOSITORY for the Helm chart, or none (default charts/raygate beside the image)")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, strings.Split(*arch, ","), *out, *push, *chart)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, archs []string, out, push, chart string) error {
	to, err := parseDestination(push, chart)
	if push != "" && err != nil {
		return err
	}
	index, err := buildIndex(ctx, archs)
	if err != nil {
		return err
	}
	digest, err := index.Digest()
	if err != nil {
		return err
	}
	if err := write(out, index); err != nil {
		return err
	}
	fmt.Printf("wrote %s (%s) %s\n", out, strings.Join(archs, ", "), digest)
	if push == "" {
		return nil
	}
	return to.push(ctx, index, digest)
}

// write nests the index in the layout's own, so that tools see one image of several platforms.
func write(out string, index v1.ImageIndex) error {
	path, err := layout.Write(out, empty.Index)
	if err != nil {
		return err
	}
	return path.AppendIndex(index, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": "raygate"}))
}

func buildIndex(ctx context.Context, archs []string) (v1.ImageIndex, error) {
	license, err := os.ReadFile("LICENSE")
	if err != nil {
		return nil, fmt.Errorf("run this from the top of the checkout: %w", err)
	}
	var index v1.ImageIndex = empty.Index
	for _, arch := range archs {
		binary, err := compile(ctx, arch)
		if err != nil {
			return nil, err
		}
		platform := v1.Platform{OS: "linux", Architecture: arch}
		image, err := assemble(platform, binary, license)
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	return index, nil
}

// compile passes only linker flags, so that it shares `make build`'s compiled packages.
func compile(ctx context.Context, arch string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "raygate-image-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	fmt.Printf("compiling for linux/%s (minutes, the first time)\n", arch)
	path := filepath.Join(dir, "raygate")
	cmd := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", path, "./provider/cmd/raygate")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch)
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("compiling for linux/%s: %w", arch, err)
	}
	return os.ReadFile(path)
}
