package cases

import "testing"

func TestTableAndManifestsAgree(t *testing.T) {
	all, err := All()
	if err != nil {
		t.Fatal(err)
	}
	manifests, err := files.ReadDir("manifests")
	if err != nil {
		t.Fatal(err)
	}
	if len(all) != len(manifests) {
		t.Errorf("%d rows for %d manifests", len(all), len(manifests))
	}
	for _, c := range all {
		_, workload, err := c.Objects()
		if err != nil {
			t.Fatal(err)
		}
		if workload.GetNamespace() != c.Name {
			t.Errorf("%s: the workload is in namespace %q", c.Name, workload.GetNamespace())
		}
		if c.Starts() && c.Admission == Deny {
			t.Errorf("%s starts, and the table denies it", c.Name)
		}
		if !c.Starts() && (c.Admission == Allow || c.Code == "") {
			t.Errorf("%s fails, and the table asks for no finding", c.Name)
		}
	}
}
