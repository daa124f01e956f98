package redact

import "testing"

func TestNoTextStartsAWorkflowCommand(t *testing.T) {
	for text, want := range map[string]string{
		"::error::a.yaml": `\u003a:error::a.yaml`, "\t\t::a": `  \u003a:a`, "a##[group]": `a\u0023#[group]`, "##vso[task]": `\u0023#vso[task]`, "a::b": "a::b",
	} {
		if got := Printable(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
