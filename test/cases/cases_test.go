package cases

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/raygate/raygate/test/stack"
)

func TestTableAndManifestsAgree(t *testing.T) {
	all, err := All()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range all {
		_, workload, err := c.Objects()
		if err != nil {
			t.Fatal(err)
		}
		if workload.GetNamespace() != c.Name {
			t.Errorf("%s: the workload is in namespace %q", c.Name, workload.GetNamespace())
		}
		if c.Starts() && c.Want.Admission == Deny {
			t.Errorf("%s starts, and the table denies it", c.Name)
		}
		if !c.Starts() && (c.Want.Admission == Allow || c.Want.Code == "") {
			t.Errorf("%s fails, and the table asks for no finding", c.Name)
		}
	}
}

// The real-node suite needs root, so a mistake in its table would otherwise show late.
func TestTheOtherSetsAreWellFormed(t *testing.T) {
	for _, folder := range []string{"../e2e/field/testdata", "../node/testdata/causes"} {
		all, err := Read(os.DirFS(folder))
		if err != nil || len(all) == 0 {
			t.Fatalf("%s has %d cases: %v", folder, len(all), err)
		}
		for _, c := range all {
			if _, _, err := c.Objects(); err != nil {
				t.Error(err)
			}
		}
	}
}

func readTable(table string) ([]Case, error) {
	return Read(fstest.MapFS{
		tableFile:          {Data: []byte(strings.ReplaceAll(table, "|", "\t"))},
		"manifests/a.yaml": {Data: []byte("text")},
	})
}

func TestEveryColumnIsRead(t *testing.T) {
	got, err := readTable(`# A comment.
case|admission|code|field|live|flags|pods|needs|why-code|why-field|why-says
a|deny|pod-refused|spec|warn pod-refused metadata|--no-registry --live|head=runs|node|pod-unschedulable|-|"models" not found
`)
	want := []Case{{
		Name: "a", Want: Want{Deny, "pod-refused", "spec"}, Live: Want{Warn, "pod-refused", "metadata"}, Flags: []string{"--no-registry", "--live"},
		Pods: map[Role]Fate{Head: Runs}, Needs: NeedsNode, Why: Why{Code: "pod-unschedulable", Says: `"models" not found`}, Manifest: []byte("text"),
	}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestABadTableIsRefused(t *testing.T) {
	for table, want := range map[string]string{
		"case|admission":                      "no row for manifests/a.yaml",
		"case|admission\na":                   "expected.tsv:2: 1 cells for 2 columns",
		"case|admission\nb|deny":              "manifests/b.yaml does not exist",
		"case|admission\na|deny\na|deny":      "has an earlier row",
		"case|admission\na|error":             `unknown admission "error"`,
		"case|admission|cod\na|deny|-":        `unknown column "cod"`,
		"case|admission|field\na|deny|spec":   "a field needs a code",
		"case|admission|code\na|clean|a-code": "a clean verdict has no code",
		"case|admission|needs\na|deny|gpu":    `unknown need "gpu"`,
	} {
		if _, err := readTable(table); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", table, err, want)
		}
	}
}

func TestVerdictsAreHeldToTheTable(t *testing.T) {
	denial := stack.Finding{Severity: stack.Error, Code: "image-not-found", Field: "spec"}
	warning := stack.Finding{Severity: stack.Warning, Code: "version-skew", Field: "spec"}
	for name, test := range map[string]struct {
		want              Want
		found             []stack.Finding
		holds, holdsAlone bool
	}{
		"clean":                   {Want{Admission: Clean}, nil, true, true},
		"clean refuses a warning": {Want{Admission: Clean}, []stack.Finding{warning}, false, false},
		"allow takes a warning":   {Want{Admission: Allow}, []stack.Finding{warning}, true, false},
		"allow refuses an error":  {Want{Admission: Allow}, []stack.Finding{denial}, false, false},
		"warn needs a warning":    {Want{Admission: Warn}, nil, false, false},
		"any field":               {Want{Deny, denial.Code, ""}, []stack.Finding{denial}, true, true},
		"another field":           {Want{Deny, denial.Code, "metadata"}, []stack.Finding{denial}, false, false},
		"a second finding":        {Want{Deny, denial.Code, "spec"}, []stack.Finding{denial, warning}, true, false},
		"the code as a warning":   {Want{Deny, warning.Code, "spec"}, []stack.Finding{denial, warning}, false, false},
		"no answer is not a pass": {Want{Admission: Allow}, []stack.Finding{{Severity: stack.Warning, Code: "provider-unavailable"}}, false, false},
	} {
		verdict := stack.VerdictOf(test.found)
		if err, alone := test.want.Check(verdict), test.want.CheckAlone(verdict); (err == nil) != test.holds || (alone == nil) != test.holdsAlone {
			t.Errorf("%s: Check gives %v, and CheckAlone %v", name, err, alone)
		}
	}
}
