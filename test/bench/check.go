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

	"github.com/raygate/raygate/test/tools"
)

// workshop is a folder of manifests, and the program that judges them.
type workshop struct{ dir, raygate string }

func inWorkshop(ctx context.Context, work func(workshop) error) error {
	raygate, err := tools.Path(ctx, tools.Raygate)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "raygate-bench-")
	if err != nil {
		return err
	}
	return errors.Join(work(workshop{dir, raygate}), os.RemoveAll(dir))
}

// write makes a folder of n manifests. The last has an invalid image, which shows that a run did its work.
func (w workshop) write(n int) (string, error) {
	folder := filepath.Join(w.dir, strconv.Itoa(n))
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	for i := range n {
		ray := typical(fmt.Sprint("private.test/team/ray:build-", i%fleetImages))
		ray.Name = fmt.Sprint("train-", i)
		if i == n-1 {
			ray.Head.Image = "private.test/team/Ray:2.52.0"
		}
		manifest, err := yaml.Marshal(ray.In(fleetNamespace(i / clustersPerNamespace)))
		if err := errors.Join(err, os.WriteFile(filepath.Join(folder, ray.Name+".yaml"), manifest, 0o644)); err != nil {
			return "", err
		}
	}
	return folder, nil
}

// check runs `raygate check`, which must find the invalid image, and returns the CPU time that it used.
func (w workshop) check(ctx context.Context, folder string) (time.Duration, error) {
	cmd := exec.CommandContext(ctx, w.raygate, "check", "--no-registry", folder)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !bytes.Contains(output, []byte("image-invalid")) {
		return 0, errors.Join(err, fmt.Errorf("%s should find the invalid image, but printed: %.1000s", cmd, output))
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

func (w workshop) checking(ctx context.Context, folder string) side {
	return side{work: func() error { _, err := w.check(ctx, folder); return err }}
}

func (b *bench) check(ctx context.Context) error {
	return inWorkshop(ctx, func(w workshop) error {
		one, oneErr := w.write(1)
		small, smallErr := w.write(b.manifests / 10)
		large, err := w.write(b.manifests)
		if err := errors.Join(oneErr, smallErr, err); err != nil {
			return err
		}
		var cpu samples
		times, err := alternate(rounds, w.checking(ctx, one), w.checking(ctx, small), side{work: func() error {
			used, err := w.check(ctx, large)
			cpu = append(cpu, used)
			return err
		}})
		if err != nil {
			return err
		}
		b.table.add(row{"raygate check of one manifest", "p50", times[0].median().Seconds(), " s", target{}})
		b.table.ratio(fmt.Sprintf("raygate check of %d manifests / %d, p50", b.manifests, b.manifests/10), times[2].median(), times[1].median(), linear())
		b.table.ratio("  cores kept busy: CPU time / time", cpu.median(), times[2].median(), target{})
		return nil
	})
}
