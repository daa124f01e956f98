package manifest

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/raygate/raygate/provider/internal/engine"
	"github.com/raygate/raygate/provider/internal/manifest/yamltree"
	"github.com/raygate/raygate/provider/internal/redact"
)

// masked stands for {{ ... }} while the text is parsed, since braces are YAML's own.
const masked = "$__template"

// marker is a word in capitals that asks to be replaced, as PLACEHOLDER_IMAGE does.
const marker = `\b[A-Z_]*(?:PLACEHOLDER|REPLACE_?ME|CHANGE_?ME)[A-Z0-9_]*\b`

var (
	placeholderPattern = regexp.MustCompile(`\$\{\{?[^{}\n]*\}\}?|\$[A-Za-z_]\w*|\$\([\w.-]+\)|\{\{.*?\}\}|<[A-Za-z][\w ./:|-]*>|` + marker)
	variablePattern    = regexp.MustCompile(`\$\{\{(\w+)\}\}|\$\{(\w+)(?::?[-=][^}\n]*)?\}|\$(\w+)|\{\{-? *\.?([\w.]+) *-?\}\}|<([\w-]+)>|(` + marker + `)`)
	inlineTemplate     = regexp.MustCompile(`\$?\{\{.*?\}\}`)
	// directive is a line that adds or drops other lines, so that not even the document's structure is known.
	directive = regexp.MustCompile(`(?m)^\s*(\{\{.*\}\}|\{\{-? *(/\*|if|range|with|define).*|\{%.*|%\{.*|\$\{?\w+\}?)\s*$|\| *n?indent \d|\{%.*%\}`)
	// identity are the fields on which every pull of a pod depends.
	identity = regexp.MustCompile(`(^|\.)(namespace|serviceAccount(Name)?|imagePullSecrets|imagePullPolicy|enableInTreeAutoscaling|submissionMode)\b`)
)

// fill replaces the variables that have a value, as envsubst would, and tells used which.
func fill(text string, values map[string]string, used func(name string)) string {
	if len(values) == 0 {
		return text
	}
	return variablePattern.ReplaceAllStringFunc(text, func(written string) string {
		name := cmp.Or(variablePattern.FindStringSubmatch(written)[1:]...)
		value, known := values[name]
		if !known {
			return written
		}
		used(name)
		return value
	})
}

// unsettled is a field whose written value is not the one that the cluster will get.
type unsettled struct{ field, placeholder string }

// eachText visits the strings of a workload, less free text, where a $ is the shell's or Ray's.
func eachText(node *yamltree.Node, field string, visit func(at *yamltree.Node, field, text string)) {
	resolved := node.Resolve()
	for _, entry := range resolved.Entries() {
		if !redact.IsField(entry.Name) && entry.Name != "status" {
			eachText(entry.Value, join(field, entry.Name), visit)
		}
	}
	switch resolved.Kind {
	case yamltree.Sequence:
		for i, item := range resolved.Content {
			eachText(item, fmt.Sprintf("%s[%d]", field, i), visit)
		}
	case yamltree.Scalar:
		visit(node, field, resolved.Text)
	}
}

// findPlaceholders gives an unrendered workload its one warning.
func (o *Object) findPlaceholders(node *yamltree.Node) {
	var first *yamltree.Node
	var names []string
	eachText(node, "", func(at *yamltree.Node, field, text string) {
		if strings.HasSuffix(field, ".image") {
			o.images = append(o.images, unsettled{field, text})
		}
		// Most text is spared the pattern: a placeholder has a sign, or the E that is in every marker word.
		if !strings.ContainsAny(text, "$<{E") || !o.Document.allowsPlaceholders() {
			return
		}
		for _, found := range placeholderPattern.FindAllString(text, -1) {
			first, o.unsettled = cmp.Or(first, at), append(o.unsettled, unsettled{field, found})
			if found = strings.Replace(found, masked, "{{ }}", 1); !slices.Contains(names, found) {
				names = append(names, found)
			}
			if identity.MatchString(field) {
				o.doubt = "it depends on " + found
			}
		}
	})
	if first == nil {
		return
	}
	listed := strings.Join(names[:min(len(names), 3)], ", ")
	if len(names) > 3 {
		listed += fmt.Sprintf(" and %d more", len(names)-3)
	}
	o.flag(Unrendered, first, o.unsettled[0].field, "not checked: %.200s. %s", listed, howToRender)
}

const howToRender = "Fill in with --set NAME=value, or render it and pipe it in"

// standIn gives a placeholder that cannot have the field's type a value that has, so that the rest can be judged.
func (o *Object) standIn(node *yamltree.Node, shape reflect.Type) {
	switch {
	case shape.Kind() == reflect.Int, shape.Kind() == reflect.Int32, shape.Kind() == reflect.Int64, shape.Name() == "Quantity":
		node.Set(int64(1))
	default:
		node.Set(nil)
	}
	o.guessed = true
}

// Temper fits a finding to an object that is yet to be rendered or patched. It returns false for one that would not hold afterwards.
func (o *Object) Temper(finding engine.Finding) (engine.Finding, bool) {
	for _, open := range o.unsettled {
		// Findings about one image name it too, at other fields.
		quoted := !strings.HasSuffix(open.field, ".image") && strings.Contains(finding.Message, open.placeholder)
		if finding.Field == open.field || quoted && finding.Code != "secret-not-inherited" {
			return finding, false
		}
	}
	// The validators and the API server judge the object as a whole.
	if len(o.unsettled) > 0 && o.isUnrendered() && slices.Contains([]string{"spec-rejected", "pod-refused", "start-unverified"}, finding.Code) {
		return finding, false
	}
	if finding.Severity == engine.Error && o.doubt != "" {
		suffix := " [" + finding.Field + "]"
		finding.Severity, finding.Message = engine.Warning, strings.TrimSuffix(finding.Message, suffix)+" Only a warning: "+o.doubt+"."+suffix
	}
	return finding, true
}

// isUnrendered is false if only images are open, which no validator reads.
func (o *Object) isUnrendered() bool {
	return slices.ContainsFunc(o.unsettled, func(open unsettled) bool { return !strings.HasSuffix(open.field, ".image") })
}
