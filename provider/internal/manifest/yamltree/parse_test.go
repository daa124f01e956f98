package yamltree

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestValuesAreWhatKubectlSends(t *testing.T) {
	documents := []string{
		"base: &b {x: 1, z: 2}\nearly: {<<: *b, x: 3}\nlate: {x: 3, <<: *b}",
		"a: &a {x: 1}\nb: &b {x: 2, z: 2}\nc: {<<: [*a, *b]}\nd: {<<: {k: v}}\n'<<': text",
		"a: 1\na: 2",
		"a: &x one\nb: &x two\nc: *x",
		"on: 1\n2: b\n1.5: c\n0x10: d",
		"a: |+\n  kept\n\nb: >-\n  folded\n  text\nc: 'it''s'\nd: \"\\u00e9\\n\"",
		`{"a": "\ud83d\ude00 \/ \"", "b": [1, 2.5, 9007199254740993, true, null, {}], "` + strings.Repeat("k", 2000) + `": []}`,
		"{\n\t\"a\":\t1\n}",
		"a: [python, -]\nb: \"c\"# comment\nd: [e:, f]",
	}
	for _, scalar := range strings.Split("yes,No,ON,off,y,N,true,'yes',!!str on,!!bool yes,~,null,,0777,0o17,0x1F,0b11,1_000,09,+1,-0,2.0,2.50,1e3,.5,1:30,"+
		"2.52.0,2024-01-02,2024-01-02T03:04:05Z,18446744073709551615,9007199254740993,!!binary aGk=,!!float 1,!Ref name,!Ref 12,=,é", ",") {
		documents = append(documents, "value: "+scalar)
	}
	for _, text := range documents {
		sent, err := yaml.ToJSON([]byte(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		var want any
		if err := json.Unmarshal(sent, &want); err != nil {
			t.Fatal(err)
		}
		document, err := Parse(text)
		if err != nil || document.JSONError != nil {
			t.Fatalf("%q: %v %v", text, err, document)
		}
		if diff := cmp.Diff(want, document.Root.Value()); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestFaultsNameTheirLineAndNeverQuoteIt(t *testing.T) {
	bomb := "a0: &a0 [hunter2]\n"
	for i := 1; i < 10; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	for name, test := range map[string]struct {
		text  string
		line  int
		cause string
	}{
		"bad indentation":     {"a:\n  b:\n    c: 1\n    d: 2\n   e: hunter2\nf: 1\n", 1, "did not find expected key"},
		"a tab":               {"a:\n  b: 1\n\tc: hunter2\n", 2, "tab"},
		"an open quote":       {"a: 1\nb: 'hunter2\nc: 1\nd: 1\n", 2, "unexpected end of stream"},
		"an open bracket":     {"a: [hunter2\n", 1, "expected ',' or ']'"},
		"an unknown anchor":   {"a: 1\nb: *hunter2\nc: 1\n", 1, "unknown anchor"},
		"a control character": {"a: 1\nb: hunter2\x1b\nc: 1\n", 1, "control characters"},
		"a template":          {"a: 1\n{{- if .hunter2 }}\nb: 1\n", 2, "could not find expected ':'"},
		"a template value":    {"a: 1\nb: {{ hunter2 }}\n", 2, "render it first"},
		"broken JSON":         {"{\n\"a\": 1,\n\"b\": \"hunter2\" \"c\"}", 2, "expected ',' or '}'"},
		"a fence":             {"```yaml\na: 1\n```\n", 1, "cannot start any token"},
		"a no-break space":    {"a:\u00a0x\nb: 1\n", 2, "mapping values are not allowed"},
		"a // comment":        {"// c\n{\n\"a\": 1}", 3, "mapping values are not allowed"},
		"a cycle":             {"a: 1\nb: &hunter2 [*hunter2]", 2, "inside the anchor"},
		"a wrong tag":         {"a: !!int hunter2", 1, "tag"},
		"infinity":            {"a: .inf", 1, "infinity"},
		"a merged scalar":     {"a: 1\n<<: hunter2", 2, "only merge mappings"},
		"text after the end":  {"a: 1\n...\nb: hunter2\n", 2, "document start"},
		"nested aliases":      {bomb, 7, "limit of 16 MiB"},
		"a long aliased text": {"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 20) + "]", 2, "limit of 16 MiB"},
		"deep nesting":        {strings.Repeat("[", 20000), 1, "depth"},
	} {
		t.Run(name, func(t *testing.T) {
			document, err := Parse(test.text)
			var fault *Error
			if !errors.As(err, &fault) {
				fault = document.JSONError
			}
			if fault == nil {
				t.Fatal("no fault")
			}
			line := strings.Count(test.text[:fault.Offset], "\n") + 1
			if line != test.line || !strings.Contains(fault.Cause, test.cause) || strings.Contains(fault.Cause, "hunter2") {
				t.Errorf("got line %d: %s; want line %d: %s", line, fault.Cause, test.line, test.cause)
			}
		})
	}
}

func TestOffsetsCountBytes(t *testing.T) {
	for _, text := range []string{
		"é: {😀: x, here: 1}",
		"a: 1\r\n# \xe9\xe8\r\nb: {\xff: 1, here: 1}",
		"a: \"x\u2028y\"\rhere: 1",
		`{"é":1,"here":2}`,
	} {
		document, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		document.Root.Walk(func(node *Node) {
			if node.Text == "here" {
				got = text[node.Offset:]
			}
		})
		if !strings.HasPrefix(strings.TrimPrefix(got, `"`), "here") {
			t.Errorf("%q: the key is said to start at %q", text, got)
		}
	}
}

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"\ufeff---\r\na: 1\r\n--- # c\r\n# only\r\n---\r\nb: 1": {"a: 1\r\n", "b: 1"},
		"%YAML 1.1\n---\na: |\n  ---\n...\n--- {b: 1}\n":        {"a: |\n  ---\n...\n", "--- {b: 1}\n"},
		"{\"a\":1}{\"b\":1}\n{\"c\":":                           {`{"a":1}`, `{"b":1}`, "\n{\"c\":"},
		"a: 1\n---\n\ufeffb: 1\n":                               {"a: 1\n", "b: 1\n"},
		"":                                                      nil,
	} {
		var got []string
		for _, span := range Split(text) {
			got = append(got, text[span.Offset:][:len(span.Text)])
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}
