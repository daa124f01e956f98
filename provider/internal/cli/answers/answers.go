// Package answers writes the lookups' answers as an object for gator's inventory.
package answers

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/open-policy-agent/frameworks/constraint/pkg/externaldata"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup"
)

// The object's type and format.
const (
	APIVersion = "raygate.io/v1"
	Kind       = "Answers"
	Version    = 1
)

// Object is what templates/gator/raygate.yaml reads.
type Object struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name string `json:"name"`
	} `json:"metadata"`
	Version int `json:"version"`
	// Namespace is for manifests that have none.
	Namespace string `json:"namespace"`
	// Command writes the object afresh.
	Command string `json:"command"`
	// Answers are by namespace and topic, so that gator finds one without reading them all.
	Answers map[string]Topics `json:"answers,omitempty"`
}

// Topics holds entries by their key's lookup, name and image, joined by spaces.
type Topics map[string][]Entry

func topic(key facts.Key) string {
	return strings.Join(slices.DeleteFunc([]string{string(key.Lookup), key.Name, key.Image}, func(s string) bool { return s == "" }), " ")
}

// Entry is one question and its answer.
type Entry struct {
	Key   facts.Key `json:"key"`
	Value any       `json:"value"`
}

// newObject sorts the items by key, leaving out what ties a key to one occasion.
func newObject(items []externaldata.Item, namespace, command string) (*Object, error) {
	entries := map[string]Entry{}
	for _, item := range items {
		key, err := lookup.ParseKey(item.Key)
		if err != nil {
			return nil, err
		}
		if item.Error != "" {
			return nil, fmt.Errorf("the %s lookup failed: %s", key.Lookup, item.Error)
		}
		key.Request, key.Period = "", 0
		if key.Object != "" {
			key.Object = fmt.Sprintf("%.6x", sha256.Sum256([]byte(key.Object))) // as policies/source/gator has it
		}
		text, err := json.Marshal(key)
		if err != nil {
			return nil, err
		}
		entry := Entry{Key: key, Value: item.Value}
		entry.hideLogins()
		entries[string(text)] = entry
	}
	if len(entries) == 0 {
		return nil, errors.New("no constraint applies to any of the Ray objects, so gator would pass having checked nothing")
	}
	object := &Object{APIVersion: APIVersion, Kind: Kind, Version: Version, Namespace: namespace, Command: command, Answers: map[string]Topics{}}
	object.Metadata.Name = "raygate"
	for _, text := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[text]
		if object.Answers[entry.Key.Namespace] == nil {
			object.Answers[entry.Key.Namespace] = Topics{}
		}
		topics, name := object.Answers[entry.Key.Namespace], topic(entry.Key)
		topics[name] = append(topics[name], entry)
	}
	return object, nil
}

// YAML puts the answers last, below the lines that say what the file is.
func (o *Object) YAML() ([]byte, error) {
	header := *o
	header.Answers = nil
	top, err := yaml.Marshal(header)
	if err != nil {
		return nil, err
	}
	rest, err := yaml.Marshal(map[string]map[string]Topics{"answers": o.Answers})
	return append(top, rest...), err
}

// JSON is the object for those who keep JSON.
func (o *Object) JSON() ([]byte, error) {
	text, err := json.MarshalIndent(o, "", "  ")
	return append(text, '\n'), err
}

// unknownPulls counts the pulls that could not be checked, which gator can only warn of.
func (o *Object) unknownPulls() int {
	count := 0
	for _, topics := range o.Answers {
		for _, entry := range slices.Concat(slices.Collect(maps.Values(topics))...) {
			if pull, ok := entry.Value.(facts.Pull); ok && pull.Outcome == facts.PullUnknown {
				count++
			}
		}
	}
	return count
}
