package judge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/manifest"
)

// readConstraints takes raygate's kinds from a file or folder, which may hold other policies too.
func readConstraints(options Options) ([]*unstructured.Unstructured, error) {
	path := options.Constraints
	if path == "" {
		return builtInConstraints(options.Kinds)
	}
	if path == manifest.Stdin {
		return nil, errors.New("--constraints needs a file or a folder, not standard input")
	}
	kinds, err := engine.Kinds()
	if err != nil {
		return nil, err
	}
	set, err := manifest.Read([]string{path}, manifest.Options{})
	if err != nil {
		return nil, err
	}
	var constraints []*unstructured.Unstructured
	files := map[string]string{}
	for _, file := range set.Files {
		if subject, faulty := file.Faults(); faulty {
			return nil, fmt.Errorf("--constraints: %s: %s", subject.Findings[0].Place(), subject.Findings[0].Sentence())
		}
		for _, object := range file.Objects() {
			if !slices.Contains(kinds, object.GetKind()) {
				continue
			}
			title := object.GetKind() + " " + object.GetName()
			if other, again := files[title]; again {
				return nil, fmt.Errorf("--constraints: %s is in both %s and %s; name one set, such as constraints/raygate/enforce.yaml", title, other, file.Name)
			}
			files[title] = file.Name
			constraints = append(constraints, object.Unstructured)
		}
	}
	if len(constraints) == 0 {
		return nil, fmt.Errorf("--constraints: %s holds no constraint of kind %s, so nothing would be checked", path, strings.Join(kinds, ", "))
	}
	return constraints, nil
}
