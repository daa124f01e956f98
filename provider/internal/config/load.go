package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/redact"
	"github.com/raygate/raygate/provider/internal/textfile"
)

// Load reads and checks a file. An empty path gives the default.
func Load(path string) (Config, error) {
	if path == "" {
		return Default(), nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return Config{}, fmt.Errorf("read config: %w", err)
	}
	config, err := Parse(text)
	if err != nil {
		return Config{}, fmt.Errorf("config %s: %w", path, err)
	}
	return config, nil
}

// Parse reads and checks YAML or JSON. Keys that it leaves out keep their defaults.
func Parse(text []byte) (Config, error) {
	if err := oneDocument(text); err != nil {
		return Config{}, err
	}
	asJSON, err := yaml.YAMLToJSONStrict(text)
	if err != nil {
		return Config{}, redact.ParserError(err)
	}
	if err := checkVersionAndDeadline(asJSON); err != nil {
		return Config{}, err
	}
	config := Default()
	unknown, err := strictjson.UnmarshalStrict(asJSON, &config)
	if err != nil {
		return Config{}, explainWrongType(err)
	}
	if len(unknown) > 0 {
		return Config{}, redact.ParserError(errors.Join(unknown...))
	}
	return config, config.validate()
}

// oneDocument refuses a second document, which the converter would drop in silence.
func oneDocument(text []byte) error {
	decoder := yamlv3.NewDecoder(bytes.NewReader(text))
	for seen := 0; ; seen++ {
		var document any
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return redact.ParserError(err)
		case seen > 0 && document != nil:
			return errors.New("there is more than one YAML document")
		}
	}
}

// checkVersionAndDeadline runs before the strict decoding. That would report another version's
// keys as unknown, and a bad deadline without naming the key.
func checkVersionAndDeadline(asJSON []byte) error {
	var head struct {
		Version  any             `json:"version"`
		Deadline json.RawMessage `json:"deadline"`
	}
	if err := strictjson.UnmarshalCaseSensitivePreserveInts(asJSON, &head); err != nil {
		return errors.New("the file must be a mapping of keys to values")
	}
	if head.Version == nil {
		return fmt.Errorf("version: missing; add \"version: %d\"", Version)
	}
	if version, isNumber := head.Version.(int64); !isNumber {
		return fmt.Errorf("version: must be the number %d, with no quotes", Version)
	} else if version != Version {
		return fmt.Errorf("version: this raygate reads version %d, not %d", Version, version)
	}
	if head.Deadline != nil && new(metav1.Duration).UnmarshalJSON(head.Deadline) != nil {
		return errors.New(`deadline: must be a duration such as "1500ms"`)
	}
	return nil
}

// explainWrongType names the key and YAML's types, where the JSON decoder names Go's.
func explainWrongType(err error) error {
	var mismatch *json.UnmarshalTypeError
	if !errors.As(err, &mismatch) {
		return redact.ParserError(err)
	}
	wanted := mismatch.Type.Kind().String()
	wanted = strings.NewReplacer("slice", "list", "struct", "mapping").Replace(wanted)
	return fmt.Errorf("%s: wants a %s, not this %s", mismatch.Field, wanted, mismatch.Value)
}
