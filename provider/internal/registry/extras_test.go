package registry_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/registry"
	fake "github.com/raygate/raygate/test/registry"
)

func (w *world) wantPlatforms(text string, want ...string) {
	w.t.Helper()
	request := w.request(text, "")
	if got := w.client.Content(w.t.Context(), request, w.want(request, works, ""), nil).Platforms; !slices.Equal(got, want) {
		w.t.Errorf("%s: got platforms %q, want %q", text, got, want)
	}
}

func TestPlatformsAreFetchedOncePerDigest(t *testing.T) {
	w := newWorld(t)
	w.wantPlatforms("public.test/team/ray:2.52.0", "linux/amd64")
	w.wantTrips("HEAD GET GET")
	w.wantPlatforms("public.test/team/ray:multi", "linux/amd64", "linux/arm64")
	w.wantTrips("HEAD GET")
	w.wantPlatforms("nohead.test/team/ray:arm-only", "linux/arm64")
	w.wantTrips("HEAD GET")
	w.skew.Add(int64(registry.WorkingTTL))
	w.wantPlatforms("public.test/team/ray:2.52.0", "linux/amd64")
	w.wantTrips("HEAD")
}

func TestUsers(t *testing.T) {
	w := newWorld(t)
	userOf := func(tag string) facts.ImageUser {
		request := w.request("public.test/team/ray:"+tag, "")
		return w.client.Content(t.Context(), request, w.want(request, works, ""), []string{"linux/amd64"}).User
	}
	for user, want := range map[string]facts.ImageUser{"0:0": facts.UserRoot, "root": facts.UserRoot, "ray:100": facts.UserNamed, "1000:ray": facts.UserNumeric} {
		tag := strings.ReplaceAll(user, ":", "-")
		w.SetTag("public.test", "team/ray", tag, w.ImageAs(user))
		if got := userOf(tag); got != want {
			t.Errorf("USER %s: got %q, want %q", user, got, want)
		}
	}
	if got := userOf("multi"); got != facts.UserRoot {
		t.Errorf("an index of images with no USER: got %q", got)
	}
}

func TestPlatformsOfOddIndexes(t *testing.T) {
	const arm = `{"platform":{"os":"linux","architecture":"aarch64","variant":"v8"}}`
	for entries, want := range map[string][]string{
		arm + `,{"platform":{"os":"unknown","architecture":"unknown"}}`: {"linux/arm64"},
		arm + `,{}`: nil,
		arm + `,{"platform":{"os":"linux","architecture":"see example.test"}}`: nil,
	} {
		w := newWorld(t)
		w.on("/manifests/", func(out http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(out, `{"schemaVersion":2,"manifests":[`+entries+`]}`)
		})
		w.wantPlatforms("public.test/team/ray", want...)
	}
}

func TestFailureToLearnPlatformsIsNotKept(t *testing.T) {
	w := newWorld(t)
	w.on("GET ", status(429))
	w.wantPlatforms("public.test/team/ray:multi")
	w.on("GET ", w.Registry.ServeHTTP)
	w.skew.Add(int64(registry.FailingTTL))
	w.wantPlatforms("public.test/team/ray:multi", "linux/amd64", "linux/arm64")
}

func TestNearTags(t *testing.T) {
	w := newWorld(t)
	best := func(text, want string) {
		t.Helper()
		if got := w.client.Tags(t.Context(), w.request(text, "")).Near; len(got) == 0 || got[0] != want {
			t.Errorf("%s: got %q, want %s first", text, got, want)
		}
	}
	best("public.test/team/ray:2.52.9", "2.52.0")
	w.wantTrips("GET")

	// A registry that will not list is probed.
	w.on("/tags/", status(403))
	best("public.test/team/ray:2.53.0", "2.52.0")

	tags := []string{"2.52.1", "2.52.x is not a tag"}
	for i := range 30_000 {
		tags = append(tags, fmt.Sprintf("1.%d.0", i), fmt.Sprintf("nightly.%d", i))
	}
	slices.Sort(tags)
	w.on("/tags/", func(out http.ResponseWriter, r *http.Request) {
		first, _ := slices.BinarySearch(tags, r.FormValue("last")+"\x00")
		n, _ := strconv.Atoi(r.FormValue("n"))
		out.Header().Set("Link", `<https://elsewhere.test/>; rel="next"`)
		_ = json.NewEncoder(out).Encode(map[string][]string{"tags": tags[first : first+n]})
	})
	w.take()
	best("public.test/team/ray:2.52.7", "2.52.1")
	pages := slices.DeleteFunc(w.take(), func(r fake.Request) bool { return r.Method != http.MethodGet })
	if len(pages) > registry.MaxTagPages {
		t.Errorf("read %d pages", len(pages))
	}

	// The pages that are read hold many close tags, and not the one that was meant.
	tags = []string{"2.52.0"}
	for i := range 30_000 {
		tags = append(tags, fmt.Sprintf("2.2%d.%d", 4+i%3, 1+i/3))
	}
	slices.Sort(tags)
	best("public.test/team/ray:2.25.0", "2.52.0")
}
