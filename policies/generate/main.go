// Command generate writes templates/, constraints/ the chart's files/ and the table of kinds from policies/. Run it at the repository's root.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

func main() {
	capabilitiesFile := flag.String("capabilities", "", "write only the OPA capabilities that the policies are held to, to this `file`")
	flag.Parse()
	if err := run(*capabilitiesFile); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(capabilitiesFile string) error {
	if capabilitiesFile != "" {
		allowed, err := capabilities()
		if err != nil {
			return err
		}
		text, err := json.Marshal(allowed)
		if err != nil {
			return err
		}
		return write(capabilitiesFile, text)
	}
	files, err := render(os.DirFS("policies"))
	if err != nil {
		return err
	}
	stale, err := existing(".")
	if err != nil {
		return err
	}
	for _, name := range stale {
		if _, kept := files[name]; !kept {
			if err := os.Remove(name); err != nil {
				return err
			}
		}
	}
	for name, content := range files {
		if err := write(name, content); err != nil {
			return err
		}
	}
	return nil
}

// existing lists the generated files under root, relative to it.
func existing(root string) ([]string, error) {
	var names []string
	for _, pattern := range []string{"templates/*.yaml", "templates/*/*.yaml", "constraints/*/*.yaml", "deploy/chart/files/*", goKindsFile} {
		found, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil {
			return nil, err
		}
		names = append(names, found...)
	}
	return names, nil
}

func write(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, content, 0o644)
}
