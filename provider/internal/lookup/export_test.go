package lookup

import (
	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/lookup/rehearsal"
)

// UnknownAnswers has an answer of each lookup in the table.
func UnknownAnswers() map[facts.Lookup]any {
	answers := map[facts.Lookup]any{}
	for name, row := range newTable(nil, rehearsal.Options{}) {
		answers[name] = row.answerUnknown(facts.Key{}, "").value
	}
	return answers
}
