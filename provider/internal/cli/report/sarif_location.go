package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/raygate/raygate/provider/internal/manifest"
	"github.com/raygate/raygate/provider/internal/redact"
)

// locate gives every finding a file and a line, since GitHub refuses the whole log if one lacks them.
// A stored object is at NAMESPACE/KIND/NAME.
func locate(subject Subject, f Finding, root string) sarifLocation {
	location := sarifLocation{Physical: sarifPhysical{Region: sarifRegion{StartLine: max(f.Line, 1), StartColumn: f.Column}}}
	if subject.Kind != "" {
		location.Logical = []sarifLogical{{Name: redact.Printable(strings.TrimSpace(subject.Title() + " " + f.Field)), Kind: "resource"}}
	}
	uri := url.URL{Path: cmp.Or(f.File, path.Join(subject.Namespace, subject.Kind, subject.Name))}
	if f.File != "" && f.File != manifest.StdinName {
		uri = fileURI(f.File, root)
	}
	location.Physical.Artifact.URI = uri.String()
	return location
}

// fileURI is relative for a file under root, which is how GitHub finds it in the repository. Links are
// followed only where the names alone do not lead there.
func fileURI(name, root string) url.URL {
	root = cmp.Or(root, ".")
	absolute := func(name string) string {
		name, _ = filepath.Abs(name)
		return name
	}
	for _, resolve := range []func(string) string{absolute, manifest.RealPath} {
		if relative, err := filepath.Rel(resolve(root), resolve(name)); err == nil && filepath.IsLocal(relative) {
			return url.URL{Path: filepath.ToSlash(relative)}
		}
	}
	if filepath.IsAbs(name) {
		return url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(name), "/")}
	}
	return url.URL{Path: filepath.ToSlash(name)}
}

// fingerprints counts the findings that have had each fingerprint, so that no two results share one.
type fingerprints map[string]int

// of identifies a finding from one run to the next, wherever its line moves. GitHub reads only primaryLocationLineHash.
// upload-sarif works that out from the file, and warns of one that differs, so it is given only where there is no file.
func (seen fingerprints) of(f Finding, location sarifLocation) sarifFingerprints {
	hash := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Code, location.Physical.Artifact.URI, f.Kind, f.Namespace, f.Name, f.Field})))
	seen[hash]++
	prints := sarifFingerprints{Finding: fmt.Sprintf("%s:%d", hash, seen[hash])}
	if info, err := os.Stat(f.File); err != nil || !info.Mode().IsRegular() {
		prints.LineHash = prints.Finding
	}
	return prints
}
