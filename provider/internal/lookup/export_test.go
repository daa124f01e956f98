package lookup

import "github.com/raygate/raygate/provider/internal/facts"

// UnknownAnswers has an answer of each lookup in the table.
func UnknownAnswers() map[facts.Lookup]any {
	answers := map[facts.Lookup]any{}
	for name, row := range newTable(nil) {
		answers[name] = row.answerUnknown(facts.Key{}, "").value
	}
	return answers
}
