package cluster

import (
	"context"

	"k8s.io/client-go/rest"
)

type warningsKey struct{}

// WithWarnings gives receive the API server's warnings on the typed and dynamic requests made with the
// returned context. Those on other requests go to client-go's log.
func WithWarnings(ctx context.Context, receive func(text string)) context.Context {
	return context.WithValue(ctx, warningsKey{}, receive)
}

type warningHandler struct{}

func (warningHandler) HandleWarningHeaderWithContext(ctx context.Context, code int, agent, text string) {
	if receive, ok := ctx.Value(warningsKey{}).(func(string)); ok {
		receive(text)
		return
	}
	rest.WarningLogger{}.HandleWarningHeaderWithContext(ctx, code, agent, text)
}
