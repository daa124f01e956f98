package main

import (
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/raygate/raygate/provider/internal/cluster"
	"github.com/raygate/raygate/provider/internal/redact"
)

// kubeFlags say which cluster a command uses.
type kubeFlags struct{ path, context string }

func (f *kubeFlags) register(flags *pflag.FlagSet) {
	f.registerPath(flags)
	flags.StringVar(&f.context, "context", "", "the kubeconfig context's `NAME`")
}

func (f *kubeFlags) registerPath(flags *pflag.FlagSet) {
	flags.StringVar(&f.path, "kubeconfig", "", "the kubeconfig `FILE` (default: $KUBECONFIG, ~/.kube/config, then the pod's account)")
}

// connection is the cluster that the flags name.
type connection struct {
	*cluster.Clients
	host string
	// namespace is the context's.
	namespace string
}

// keyAsPath is client-go's error for a client-key that is no file. It may be the key itself, which belongs in client-key-data.
var keyAsPath = regexp.MustCompile(`(?s)client-key .* for (\S+) due to .*: ([\w ]+)`)

// connect sends no request yet. The timeout is for each request, and 0 means none, which watches need.
func (f *kubeFlags) connect(timeout time.Duration) (connection, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = f.path
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: f.context})
	if _, err := loader.RawConfig(); err != nil {
		return connection{}, fmt.Errorf("reading the kubeconfig: %w", redact.ParserError(err))
	}
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return connection{}, errors.New("no cluster is configured: set KUBECONFIG or pass --kubeconfig")
	}
	if err != nil {
		return connection{}, fmt.Errorf("reading the kubeconfig: %s", keyAsPath.ReplaceAllString(err.Error(), "client-key for $1: $2"))
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return connection{}, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	config.UserAgent, config.Timeout = "raygate/"+version(), timeout
	clients, err := cluster.NewClients(config)
	if err != nil {
		return connection{}, fmt.Errorf("cannot use the cluster at %s: %w", config.Host, err)
	}
	return connection{Clients: clients, host: config.Host, namespace: namespace}, nil
}

// silenceClientLog keeps client-go's log, and the API server's warnings in it, out of a command's output.
func silenceClientLog() { klog.SetSlogLogger(slog.New(slog.DiscardHandler)) }
