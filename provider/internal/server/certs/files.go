package certs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"
)

// Polling sees every way of replacing a file, the kubelet's swap of symlinks included.
const filePollInterval = time.Second

// Files names where a Store's parts are on disk. An empty name leaves that part alone.
type Files struct {
	// CertDir holds tls.crt and tls.key.
	CertDir  string
	ClientCA string
	Token    string
}

// Load reads the files into store.
func (f Files) Load(store *Store) error {
	var errs []error
	if f.CertDir != "" {
		errs = append(errs, load(func(data [][]byte) error { return store.SetServing(data[0], data[1]) },
			filepath.Join(f.CertDir, "tls.crt"), filepath.Join(f.CertDir, "tls.key")))
	}
	if f.ClientCA != "" {
		errs = append(errs, load(func(data [][]byte) error { return store.SetClientCA(data[0]) }, f.ClientCA))
	}
	if f.Token != "" {
		errs = append(errs, load(func(data [][]byte) error { return store.SetTokens(data[0]) }, f.Token))
	}
	return errors.Join(errs...)
}

// Watch reloads the files until ctx ends.
func (f Files) Watch(ctx context.Context, store *Store, log *slog.Logger) {
	ticker := time.NewTicker(filePollInterval)
	defer ticker.Stop()
	var reported string
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		switch err := f.Load(store); {
		case err == nil:
			reported = ""
		case err.Error() != reported:
			reported = err.Error()
			log.Warn("cannot reload a file; keeping its last good content", "error", err)
		}
	}
}

func load(set func([][]byte) error, paths ...string) error {
	data := make([][]byte, len(paths))
	for i, path := range paths {
		var err error
		data[i], err = os.ReadFile(path)
		if err != nil {
			return err
		}
	}
	if err := set(data); err != nil {
		return fmt.Errorf("%s: %w", paths[0], err)
	}
	return nil
}
