// Package cases holds Ray workloads, each with what raygate must say about it and
// what its pods do on a real node.
//
// A case is manifests/NAME.yaml and a row of expected.tsv. The file makes the
// namespace NAME and ends with the Ray object to judge; what comes before is the
// cluster's state. Its first line says what it shows.
package cases

import (
	"bytes"
	"embed"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
)

//go:embed expected.tsv manifests
var files embed.FS

// Admission is what admission must say with repair off.
type Admission string

// Allow may carry warnings. Warn must carry one, and no error.
const (
	Allow Admission = "allow"
	Warn  Admission = "warn"
	Deny  Admission = "deny"
)

// Need is set-up that only the real-node suite has.
type Need string

// What a case may need.
const (
	// NeedsNode: the verdict follows from the Node object, its platform or its images.
	NeedsNode Need = "node"
	// NeedsSite: the case uses that suite's own registries, mirrors or node logins.
	NeedsSite Need = "site"
	// NeedsOperator: the verdict follows from the operator's rights in the namespace.
	NeedsOperator Need = "operator"
)

// Case is one workload and what must come of it.
type Case struct {
	// Name is also the namespace.
	Name      string
	Admission Admission
	// Code and Field name a finding that must be there: an error if Admission is
	// Deny, else a warning. Both are empty if none is required.
	Code, Field string
	// Pods is what a real node does, by role.
	Pods map[Role]Fate
	// Needs is empty if an API server and the test registry are enough.
	Needs Need
	// Manifest is the whole file.
	Manifest []byte
}

// Starts says whether nothing that the workload needs fails on a real node.
func (c Case) Starts() bool {
	for _, fate := range c.Pods {
		if fate.Fails() {
			return false
		}
	}
	return true
}

// Objects returns fresh copies of the state, in the order to create it, and of the Ray object to judge.
func (c Case) Objects() (state []*unstructured.Unstructured, workload *unstructured.Unstructured, err error) {
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(c.Manifest))
	for {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(object); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, fmt.Errorf("case %s: %w", c.Name, err)
		}
		state = append(state, object)
	}
	last := len(state) - 1
	if last < 0 || state[last].GroupVersionKind().Group != "ray.io" {
		return nil, nil, fmt.Errorf("case %s does not end with a Ray object", c.Name)
	}
	return state[:last], state[last], nil
}

// All returns every case, in the table's order.
func All() ([]Case, error) {
	table, err := files.ReadFile("expected.tsv")
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(table))
	reader.Comma, reader.Comment, reader.FieldsPerRecord = '\t', '#', 6
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("expected.tsv: %w", err)
	}
	var all []Case
	for _, row := range rows[1:] {
		c, err := parse(row)
		if err != nil {
			return nil, fmt.Errorf("case %s: %w", row[0], err)
		}
		all = append(all, c)
	}
	return all, nil
}

// Portable returns the cases that need no real node and no special set-up.
func Portable() ([]Case, error) {
	all, err := All()
	return slices.DeleteFunc(all, func(c Case) bool { return c.Needs != "" }), err
}

// Named returns one case.
func Named(name string) (Case, error) {
	all, err := All()
	if err != nil {
		return Case{}, err
	}
	at := slices.IndexFunc(all, func(c Case) bool { return c.Name == name })
	if at < 0 {
		return Case{}, fmt.Errorf("no case is named %q", name)
	}
	return all[at], nil
}

func parse(row []string) (Case, error) {
	cell := func(i int) string { return strings.TrimPrefix(row[i], "-") }
	c := Case{Name: row[0], Admission: Admission(row[1]), Code: cell(2), Field: cell(3), Needs: Need(cell(5))}
	if !slices.Contains([]Admission{Allow, Warn, Deny}, c.Admission) {
		return Case{}, fmt.Errorf("unknown admission %q", c.Admission)
	}
	if !slices.Contains([]Need{"", NeedsNode, NeedsSite, NeedsOperator}, c.Needs) {
		return Case{}, fmt.Errorf("unknown need %q", c.Needs)
	}
	var err error
	if c.Pods, err = parsePods(row[4]); err != nil {
		return Case{}, err
	}
	c.Manifest, err = files.ReadFile("manifests/" + c.Name + ".yaml")
	return c, err
}
