package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/raygate/raygate/test/tools"
)

const latestRelease = "acc891f"

// againstRelease times the same command under this checkout's program and the release's.
func (b *bench) againstRelease(ctx context.Context, n int, command func(program string) side) error {
	if b.release == "" {
		return nil
	}
	program, err := tools.Path(ctx, tools.Raygate)
	if err == nil && b.releaseProgram == "" {
		b.releaseProgram, err = buildRelease(ctx, b.release)
	}
	if err != nil {
		return err
	}
	times, err := alternate(n, command(program), command(b.releaseProgram))
	if err == nil {
		b.table.ratio("  this checkout / release "+b.release+", p50", times[0].median(), times[1].median(), atMost(1.25))
	}
	return err
}

// buildRelease builds raygate as it was at a commit of this repository.
func buildRelease(ctx context.Context, commit string) (program string, err error) {
	root, err := tools.Root()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "raygate-release-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	program = filepath.Join(root, ".tools", "bin", "raygate-release")
	for _, args := range [][]string{
		{"git", "-C", root, "archive", "-o", filepath.Join(dir, "source.tar"), commit},
		{"tar", "-C", dir, "-xf", filepath.Join(dir, "source.tar")},
		{"go", "-C", dir, "build", "-o", program, "./provider/cmd/raygate"},
	} {
		if output, err := exec.CommandContext(ctx, args[0], args[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("building release %s (-release '' leaves it out): %w\n%s", commit, err, output)
		}
	}
	return program, nil
}
