package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

// workshop is a folder of manifests, and the programs that judge them.
type workshop struct{ dir, root, raygate string }

func inWorkshop(ctx context.Context, work func(workshop) error) (err error) {
	var w workshop
	if w.root, err = tools.Root(); err != nil {
		return err
	}
	if w.raygate, err = tools.Path(ctx, tools.Raygate); err != nil {
		return err
	}
	if w.dir, err = os.MkdirTemp("", "raygate-bench-"); err != nil {
		return err
	}
	return errors.Join(work(w), os.RemoveAll(w.dir))
}

// write makes a folder of n manifests. The last has an invalid image, which shows that a run did its work.
func (w workshop) write(n int) (string, error) {
	folder := filepath.Join(w.dir, strconv.Itoa(n))
	if err := os.Mkdir(folder, 0o755); err != nil {
		return "", err
	}
	for i := range n {
		ray := typical(fmt.Sprint("private.test/team/ray:build-", i%fleetImages))
		if ray.Name = fmt.Sprint("train-", i); i == n-1 {
			ray.Head.Image = "private.test/team/Ray:2.52.0"
		}
		manifest, err := yaml.Marshal(ray.In(fleetNamespace(i / clustersPerNamespace)))
		if err := errors.Join(err, os.WriteFile(filepath.Join(folder, ray.Name+".yaml"), manifest, 0o644)); err != nil {
			return "", err
		}
	}
	return folder, nil
}

// judge runs a program that must find the invalid image, and returns the CPU time that it used.
func judge(ctx context.Context, program string, args ...string) (time.Duration, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !bytes.Contains(output, []byte("image-invalid")) {
		return 0, errors.Join(err, fmt.Errorf("%s should find the invalid image, but printed: %.1000s", cmd, output))
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

func judging(ctx context.Context, program string, args ...string) side {
	return side{work: func() error { _, err := judge(ctx, program, args...); return err }}
}

func (b *bench) check(ctx context.Context) error {
	return inWorkshop(ctx, func(w workshop) error {
		gator, gatorErr := tools.Path(ctx, tools.Gator)
		folder, err := w.write(1)
		if err := errors.Join(gatorErr, err); err != nil {
			return err
		}
		answers, err := exec.CommandContext(ctx, w.raygate, "answers", "--no-registry", folder).Output()
		answersFile := filepath.Join(w.dir, "answers.yaml")
		if err := errors.Join(err, os.WriteFile(answersFile, answers, 0o644)); err != nil {
			return fmt.Errorf("raygate answers: %w", err)
		}
		times, err := alternate(b.requests/40,
			judging(ctx, w.raygate, "check", "--no-registry", folder),
			judging(ctx, gator, "test", "-f", filepath.Join(w.root, "templates", "gator", "raygate.yaml"), "-f", filepath.Join(w.root, stack.Enforce.Constraints()), "-f", answersFile, "-f", folder))
		if err != nil {
			return err
		}
		b.table.ratio("raygate check of one manifest / gator test, p50", times[0].median(), times[1].median(), atMost(1))
		return b.againstRelease(ctx, b.requests/40, func(program string) side { return judging(ctx, program, "check", "--no-registry", folder) })
	})
}

func (b *bench) files(ctx context.Context) error {
	return inWorkshop(ctx, func(w workshop) error {
		large, largeErr := w.write(b.manifests)
		small, err := w.write(b.manifests / 10)
		if err := errors.Join(largeErr, err); err != nil {
			return err
		}
		var cpu samples
		times, err := alternate(rounds, judging(ctx, w.raygate, "check", "--no-registry", small), side{work: func() error {
			used, err := judge(ctx, w.raygate, "check", "--no-registry", large)
			cpu = append(cpu, used)
			return err
		}})
		if err != nil {
			return err
		}
		b.table.ratio(fmt.Sprintf("raygate check of %d manifests / %d, p50", b.manifests, b.manifests/10), times[1].median(), times[0].median(), atMost(12))
		b.table.ratio("  cores kept busy: CPU time / time", cpu.median(), times[1].median(), target{})
		return b.againstRelease(ctx, rounds, func(program string) side { return judging(ctx, program, "check", "--no-registry", large) })
	})
}
