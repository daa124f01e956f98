package image_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/raygate/raygate/provider/internal/registry/image"
)

const digest = "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"

func TestParse(t *testing.T) {
	for text, want := range map[string]image.Reference{
		"ray":                       {Host: "docker.io", Path: "library/ray", ShortName: "ray"},
		"ray:5000":                  {Host: "docker.io", Path: "library/ray", Tag: "5000", ShortName: "ray"},
		"rayproject/ray:2.52.0-GPU": {Host: "docker.io", Path: "rayproject/ray", Tag: "2.52.0-GPU", ShortName: "rayproject/ray"},
		"docker.io/ray":             {Host: "docker.io", Path: "library/ray"},
		"index.docker.io/a/b":       {Host: "docker.io", Path: "a/b"},
		"Registry/ray":              {Host: "Registry", Path: "ray"},
		"localhost/ray":             {Host: "localhost", Path: "ray"},
		"[2001:db8::1]:5000/ray":    {Host: "[2001:db8::1]:5000", Path: "ray"},
		"a.test:5000/b:c@" + digest: {Host: "a.test:5000", Path: "b", Tag: "c", Digest: digest},
	} {
		if got, err := image.Parse(text); err != nil || got != want {
			t.Errorf("Parse(%q) = %#v, %v; want %#v", text, got, err, want)
		}
	}
}

func TestParseNamesTheSlip(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "empty",
		" ":                                  "leading or trailing whitespace",
		"ray\n":                              "leading or trailing whitespace",
		"ray :1":                             "contains whitespace",
		"https://a.test/ray":                 "URL scheme",
		"a.test/ray:${TAG}":                  "placeholder",
		"alice:pw@a.test/ray":                "holds a login",
		"a.test/ray:":                        "tag is empty",
		"a.test/Team/ray":                    "lowercase",
		digest[len("sha256:"):]:              "image ID",
		"a.test/ray@sha256:abc":              "its digest",
		"a.test/ray:1.0+build":               "its tag",
		"a.test/" + strings.Repeat("a", 256): "longer than 255",
		"a.test//ray":                        "not of the form",
	} {
		if _, err := image.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want an error with %q", text, err, want)
		}
	}
}

func TestWhatANodePulls(t *testing.T) {
	for text, want := range map[string]string{"ray": "docker.io/library/ray:latest", "a.test/b:c@" + digest: "a.test/b@" + digest} {
		if ref, _ := image.Parse(text); ref.String() != want {
			t.Errorf("%q pulls %q, want %q", text, ref, want)
		}
	}
	ref, _ := image.Parse("ray:1")
	if moved, err := ref.In("m.test/x/ray"); err != nil || moved.String() != "m.test/x/ray:1" {
		t.Errorf("In = %q, %v", moved, err)
	}
	if moved, err := ref.In("mirror/ray"); err == nil {
		t.Errorf("a repository with no host became %q", moved)
	}
}

func TestNearTags(t *testing.T) {
	tags := []string{"latest", "2.51.0", "2.52.0", "2.52.1", "2.52.1", "2.52.0-gpu", "2.52.9", "sha256-1.sig"}
	if got, want := image.NearTags("2.52.9", tags), []string{"2.52.1", "2.52.0", "2.51.0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := image.NearTags("2.52", []string{"multi", "2.52.0-gpu", "2.52.0"}), []string{"2.52.0", "2.52.0-gpu"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := image.NearTags("nightly-cu121", tags); got != nil {
		t.Errorf("suggested %q, which resemble nothing that was written", got)
	}
	if got := image.NearTags("sha256-2.sig", []string{"sha256-1.sig"}); got != nil {
		t.Errorf("suggested the signature %q", got)
	}
}

func TestASwapComesBeforeCloseTags(t *testing.T) {
	var tags []string
	for minor := 10; minor <= 53; minor++ {
		for _, suffix := range []string{"", "-gpu", "-py310-gpu", "-py311-gpu", "-py311-cpu", "-py312-gpu"} {
			if minor != 25 {
				tags = append(tags, fmt.Sprintf("2.%d.0%s", minor, suffix))
			}
		}
	}
	for missing, meant := range map[string]string{
		"2.25.0": "2.52.0", "2.25.0-py311-gpu": "2.52.0-py311-gpu", "2.50.2": "2.52.0", "5.22.0-gpu": "2.52.0-gpu", "2.52.0-py301-gpu": "2.52.0-py310-gpu",
	} {
		if got := image.NearTags(missing, tags); len(got) == 0 || got[0] != meant {
			t.Errorf("%s: got %q, want %s first", missing, got, meant)
		}
	}
}

func TestLikelyTags(t *testing.T) {
	want := []string{
		"2.51.0-py311-gpu", "2.52.0-py311-gpu", "2.52.7", "2.52.7-py311", "2.52.7-py311-gpu",
		"v2.25.7-py311-GPU", "v2.57.2-py311-GPU", "v5.22.7-py311-GPU",
	}
	if got := image.LikelyTags("v2.52.7-py311-GPU"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := image.LikelyTags("v"); len(got) > 0 {
		t.Errorf("got %q, want none", got)
	}
}
