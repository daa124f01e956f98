package manifest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Reference is the name of another object, as a workload or a ServiceAccount writes it.
type Reference struct{ Kind, Name, Field string }

// referenceFields are the ends of the fields that hold such names.
var referenceFields = map[string]*regexp.Regexp{
	"Secret":                regexp.MustCompile(`(imagePullSecrets\[\d+\]|secret(Key)?Ref|secret)\.name$|\.secretName$`),
	"ConfigMap":             regexp.MustCompile(`configMap((Key)?Ref)?\.name$`),
	"ServiceAccount":        regexp.MustCompile(`\.serviceAccount(Name)?$`),
	"PersistentVolumeClaim": regexp.MustCompile(`\.claimName$`),
}

// References lists them in the order of their fields' names.
func (o *Object) References() (references []Reference) {
	var walk func(value any, field string)
	walk = func(value any, field string) {
		switch typed := value.(type) {
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(typed)) {
				walk(typed[name], join(field, name))
			}
		case []any:
			for i, item := range typed {
				walk(item, fmt.Sprintf("%s[%d]", field, i))
			}
		case string:
			for kind, pattern := range referenceFields {
				if pattern.MatchString(field) {
					references = append(references, Reference{kind, typed, field})
				}
			}
		}
	}
	walk(o.Object, "")
	return references
}

// generatedName ends in the hash that kustomize gives a generated Secret or ConfigMap.
var generatedName = regexp.MustCompile(`^(.+)-[2456789bcdfghkmt]{10}$`)

// findRenamed warns where kustomize renamed an object and not the reference to it, since it does not know the fields of Ray's kinds.
func (s *Set) findRenamed() {
	for environment, workloads := range s.WorkloadsByEnvironment() {
		findRenamed(workloads, s.ObjectsOf(environment))
	}
}

func findRenamed(workloads, objects []*Object) {
	var renamed []*Object
	exists := map[[3]string]bool{}
	for _, object := range objects {
		exists[[3]string{object.GetKind(), object.GetNamespace(), object.GetName()}] = true
		if referenceFields[object.GetKind()] != nil && object.formerName() != "" {
			renamed = append(renamed, object)
		}
	}
	if len(renamed) == 0 {
		return
	}
	for _, object := range workloads {
		told := map[*Object]bool{}
		for _, reference := range object.References() {
			at := slices.IndexFunc(renamed, func(other *Object) bool {
				return other.GetKind() == reference.Kind && other.GetNamespace() == object.GetNamespace() && other.wasNamed(reference.Name)
			})
			if at < 0 || told[renamed[at]] || exists[[3]string{reference.Kind, object.GetNamespace(), reference.Name}] {
				continue
			}
			told[renamed[at]] = true
			object.Warn(ReferenceRenamed, reference.Field,
				"kustomize renamed %s %q to %q, but not this reference, since it does not know the fields of a %s. %s",
				reference.Kind, reference.Name, renamed[at].GetName(), object.GetKind(), renamed[at].howToKeepReference())
		}
	}
}

// formerName is "" unless kustomize renamed the object. For a generated one it still has any prefix and suffix.
func (o *Object) formerName() string {
	if o.origin != nil && o.origin.GetName() != o.GetName() {
		return o.origin.GetName()
	}
	if match := generatedName.FindStringSubmatch(o.GetName()); match != nil && o.origin == nil {
		return match[1]
	}
	return ""
}

func (o *Object) wasNamed(name string) bool {
	former := o.formerName()
	return former == name || o.origin == nil && strings.Contains("-"+former+"-", "-"+name+"-")
}

func (o *Object) howToKeepReference() string {
	const configure = "list this field in a nameReference file under `configurations`"
	if o.origin == nil {
		return "Set `options: {disableNameSuffixHash: true}` on its generator, or " + configure
	}
	return "Write the new name, or " + configure
}
