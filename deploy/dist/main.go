// Command dist writes what a release holds: an archive for each platform, the packaged chart, and their checksums.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/raygate/raygate/deploy/helmchart"
)

func main() {
	version := flag.String("version", "v0.0.0-dev", "the release's tag")
	platforms := flag.String("platforms", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64", "separated by commas")
	out := flag.String("out", "dist/release", "the folder to write to")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *version, strings.Split(*platforms, ","), *out)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, version string, platforms []string, out string) error {
	if !regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.]+)?$`).MatchString(version) {
		return fmt.Errorf("%q is not a version such as v1.2.3", version)
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	number := strings.TrimPrefix(version, "v")
	chart, err := helmchart.Release{Version: number, ImageTag: number}.Package(ctx, out)
	if err != nil {
		return err
	}
	names := []string{filepath.Base(chart)}
	for _, platform := range platforms {
		name, err := archive(ctx, version, platform, out)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		names = append(names, name)
	}
	var sums bytes.Buffer
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(out, name))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
	}
	fmt.Printf("wrote to %s:\n%s", out, &sums)
	return os.WriteFile(filepath.Join(out, "checksums.txt"), sums.Bytes(), 0o644)
}

// archive returns the name of the file that it wrote. action.yml expects that name.
func archive(ctx context.Context, version, platform, out string) (string, error) {
	system, architecture, _ := strings.Cut(platform, "/")
	folder, err := os.MkdirTemp("", "raygate-dist-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	fmt.Printf("compiling for %s (minutes, the first time)\n", platform)
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w -X main.release="+version, "-o", folder, "./provider/cmd/raygate")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture), os.Stderr
	license, err := os.ReadFile("LICENSE")
	if err := errors.Join(err, build.Run(), os.WriteFile(filepath.Join(folder, "LICENSE"), license, 0o644)); err != nil {
		return "", err
	}

	name, pack := fmt.Sprintf("raygate_%s_%s.tar.gz", system, architecture), packTar
	if system == "windows" {
		name, pack = fmt.Sprintf("raygate_%s_%s.zip", system, architecture), packZip
	}
	var packed bytes.Buffer
	if err := pack(&packed, os.DirFS(folder)); err != nil {
		return "", err
	}
	return name, os.WriteFile(filepath.Join(out, name), packed.Bytes(), 0o644)
}

func packTar(into *bytes.Buffer, files fs.FS) error {
	compressed := gzip.NewWriter(into)
	writer := tar.NewWriter(compressed)
	return errors.Join(writer.AddFS(files), writer.Close(), compressed.Close())
}

func packZip(into *bytes.Buffer, files fs.FS) error {
	writer := zip.NewWriter(into)
	return errors.Join(writer.AddFS(files), writer.Close())
}
