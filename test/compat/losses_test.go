package compat_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// expectKept fails the test unless today's JSON value holds all that the release's did.
func expectKept(t *testing.T, name string, released, today any) {
	t.Helper()
	for _, loss := range losses(name, released, today) {
		t.Error(loss)
	}
}

// losses describes what is gone or changed. A mapping may gain keys, and a list may gain items.
func losses(path string, released, today any) []string {
	var all []string
	switch released := released.(type) {
	case map[string]any:
		if today, ok := today.(map[string]any); ok {
			for key, value := range released {
				all = append(all, losses(path+"."+key, value, today[key])...)
			}
			slices.Sort(all)
			return all
		}
	case []any:
		if today, ok := today.([]any); ok {
			for i, item := range released {
				all = append(all, itemLosses(fmt.Sprintf("%s[%d]", path, i), item, today)...)
			}
			return all
		}
	default:
		if released == today {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s was %v, and is now %v", path, released, today)}
}

// itemLosses compares a list's item with the closest of today's, since it may have moved.
func itemLosses(path string, released any, today []any) []string {
	fewest := losses(path, released, nil)
	for i, item := range today {
		if found := losses(path, released, item); i == 0 || len(found) < len(fewest) {
			fewest = found
		}
	}
	return fewest
}

func TestLosses(t *testing.T) {
	type object = map[string]any
	released := object{"a": 1, "list": []any{object{"b": "x"}}}
	for name, test := range map[string]struct {
		today object
		want  []string
	}{
		"keys and items are added": {object{"a": 1, "c": 2, "list": []any{"new", object{"b": "x", "c": 2}}}, nil},
		"a key is gone":            {object{"list": released["list"]}, []string{".a was 1, and is now <nil>"}},
		"an item has changed":      {object{"a": 1, "list": []any{object{"b": "y"}}}, []string{".list[0].b was x, and is now y"}},
		"an item is gone":          {object{"a": 1, "list": []any{}}, []string{".list[0] was map[b:x], and is now <nil>"}},
		"a type has changed":       {object{"a": 1, "list": "x"}, []string{".list was [map[b:x]], and is now x"}},
	} {
		if diff := cmp.Diff(test.want, losses("", released, test.today)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
