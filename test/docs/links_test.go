// Package docs_test checks the repository's Markdown.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestEveryRelativeLinkResolves(t *testing.T) {
	repository := os.DirFS("../..")
	pages := pagesOf(t, repository)
	if !slices.Contains(pages, "docs/reference/findings.md") {
		t.Fatalf("found only the pages %q", pages)
	}
	for _, page := range pages {
		for _, link := range brokenLinks(t, repository, page) {
			t.Errorf("%s links to %s, which does not exist", page, link)
		}
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	files := fstest.MapFS{
		"docs/a.md": {Data: []byte("# Own\n[1](#own) [2](../b.md#raygates-why-flag) [3](https://example.com/x) [4](../docs)\n" +
			"[5](#other) [6](b.md) [7](../b.md#comment)\n```\n[8](code.md)\n```\n")},
		"b.md": {Data: []byte("## raygate's `why` flag?\n```sh\n# comment\n```\n")},
	}
	if diff := cmp.Diff([]string{"#other", "b.md", "../b.md#comment"}, brokenLinks(t, files, "docs/a.md")); diff != "" {
		t.Errorf("broken links (-want +got):\n%s", diff)
	}
}

func pagesOf(t *testing.T, files fs.FS) []string {
	t.Helper()
	var pages []string
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", ".tools", "dist", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func brokenLinks(t *testing.T, files fs.FS, page string) []string {
	t.Helper()
	var broken []string
	// A link with a colon is a URL.
	for _, match := range regexp.MustCompile(`\]\(([^):]+)\)`).FindAllStringSubmatch(prose(t, files, page), -1) {
		file, anchor, _ := strings.Cut(match[1], "#")
		target := page
		if file != "" {
			target = path.Join(path.Dir(page), file)
		}
		_, err := fs.Stat(files, target)
		if err != nil || anchor != "" && !slices.Contains(anchors(prose(t, files, target)), anchor) {
			broken = append(broken, match[1])
		}
	}
	return broken
}

// prose is a page without its code blocks.
func prose(t *testing.T, files fs.FS, page string) string {
	t.Helper()
	text, err := fs.ReadFile(files, page)
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile("(?s)```.*?```").ReplaceAllString(string(text), "")
}

// anchors names the headings as GitHub does.
func anchors(prose string) []string {
	var names []string
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(prose, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
