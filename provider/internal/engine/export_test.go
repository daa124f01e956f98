package engine

// What a test needs to run the same templates on the driver that Gatekeeper uses.
var (
	EmbeddedTemplates = embeddedTemplates
	WithAnswers       = withAnswers
	Findings          = findings
)
