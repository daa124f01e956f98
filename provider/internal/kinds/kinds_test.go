package kinds

import (
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	for names, want := range map[string]string{
		"RayJob":             "RayJob",
		"appwrapper, rayjob": "RayJob AppWrapper",
		"Notebook":           "RayCluster RayJob RayService RayCronJob Notebook",
	} {
		selected, err := Select(strings.Split(names, ","))
		if got := strings.Join(selected.Names(), " "); err != nil || got != want {
			t.Errorf("%q gives %q and %v, want %q", names, got, err, want)
		}
	}
	if _, err := Select([]string{"RayJob", "Pod"}); err == nil || !strings.Contains(err.Error(), `no kind "Pod"`) {
		t.Errorf("an unknown kind gives %v", err)
	}
}

func TestNotebookIsOptIn(t *testing.T) {
	if got := strings.Join(Default().Names(), " "); got != "RayCluster RayJob RayService RayCronJob AppWrapper" {
		t.Errorf("the default kinds are %s", got)
	}
}
