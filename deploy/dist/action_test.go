package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"sigs.k8s.io/yaml"
)

const releaseToken = "token-for-the-release"

// smallRelease holds the files of a release whose program is empty.
func smallRelease(t *testing.T) map[string][]byte {
	var archive bytes.Buffer
	packer := gzip.NewWriter(&archive)
	files := tar.NewWriter(packer)
	if err := errors.Join(files.WriteHeader(&tar.Header{Name: "raygate", Mode: 0o755}), files.Close(), packer.Close()); err != nil {
		t.Fatal(err)
	}
	const name = "raygate_linux_amd64.tar.gz"
	return map[string][]byte{name: archive.Bytes(), "checksums.txt": fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)}
}

// gitHub imitates a repository's releases. Its API answers only to the token, and redirects to another server for a file.
// The count is that of the requests outside the API that had a token.
func gitHub(t *testing.T, public bool) (url string, strayTokens *atomic.Int32) {
	release, strayTokens := smallRelease(t), &atomic.Int32{}
	serveFile := func(available bool) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				strayTokens.Add(1)
			}
			if file := release[filepath.Base(r.URL.Path)]; available && file != nil {
				_, _ = w.Write(file)
			} else {
				http.NotFound(w, r)
			}
		}
	}
	storage := httptest.NewServer(serveFile(true))
	t.Cleanup(storage.Close)

	api, site := http.NewServeMux(), http.NewServeMux()
	api.HandleFunc("/api/repos/team/raygate/releases/tags/v1.2.3", func(w http.ResponseWriter, r *http.Request) {
		var assets []string
		for name := range release {
			assets = append(assets, fmt.Sprintf(`{"name": %q, "url": "http://%s/api/assets/%[1]s"}`, name, r.Host))
		}
		_, _ = fmt.Fprintf(w, `{"assets": [%s]}`, strings.Join(assets, ", "))
	})
	api.HandleFunc("/api/assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Accept") == "application/octet-stream" {
			http.Redirect(w, r, storage.URL+"/"+r.PathValue("name"), http.StatusFound)
		}
	})
	site.Handle("/team/raygate/releases/download/v1.2.3/", serveFile(public))
	site.Handle("/mirror/", serveFile(false))
	site.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+releaseToken {
			api.ServeHTTP(w, r)
		} else {
			http.NotFound(w, r)
		}
	})
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return server.URL, strayTokens
}

func TestTheActionFetchesPublicAndPrivateReleases(t *testing.T) {
	var action struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	text, err := os.ReadFile("../../action.yml")
	if err := errors.Join(err, yaml.Unmarshal(text, &action)); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		public, mirror, installs bool
		token                    string
	}{
		"a public release":                      {public: true, installs: true, token: "another"},
		"a private release":                     {installs: true, token: releaseToken},
		"a private release and the wrong token": {token: "another"},
		"a private release and no token":        {},
		"a mirror that lacks the release":       {mirror: true, token: releaseToken},
	} {
		t.Run(name, func(t *testing.T) {
			url, strayTokens := gitHub(t, c.public)
			work, downloads := t.TempDir(), ""
			if c.mirror {
				downloads = url + "/mirror"
			}
			cmd := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", action.Runs.Steps[0].Run)
			cmd.Env = []string{
				"PATH=" + os.Getenv("PATH"), "RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP=" + work, "GITHUB_PATH=" + os.DevNull,
				"GITHUB_SERVER_URL=" + url, "GITHUB_API_URL=" + url + "/api", "REPOSITORY=team/raygate", "VERSION=v1.2.3", "TOKEN=" + c.token, "DOWNLOADS=" + downloads,
			}
			output, err := cmd.CombinedOutput()
			_, absent := os.Stat(filepath.Join(work, "raygate", "raygate"))
			if (err == nil) != c.installs || (absent == nil) != c.installs || strings.Contains(string(output), "set the input token") == c.installs {
				t.Errorf("got %v and %v:\n%s", err, absent, output)
			}
			if strayTokens.Load() > 0 || strings.Contains(string(output), releaseToken) {
				t.Errorf("the token left the API:\n%s", output)
			}
		})
	}
}

// GitHub has deprecated the versions before 4.
func TestTheGuideUploadsWithACurrentAction(t *testing.T) {
	guide, err := os.ReadFile("../../docs/guides/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`upload-sarif@v([4-9]|\d\d)`).Match(guide) {
		t.Error("docs/guides/ci.md has no upload-sarif of version 4 or later")
	}
}
