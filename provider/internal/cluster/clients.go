package cluster

import (
	"context"
	"fmt"
	"path"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// Clients are the ways to one API server. A command builds them once and hands them down.
type Clients struct {
	Typed     kubernetes.Interface
	Dynamic   dynamic.Interface
	Discovery discovery.DiscoveryInterface
	Live      *Live

	config *rest.Config
}

// NewClients connects lazily, so it works while the API server is away.
func NewClients(config *rest.Config) (*Clients, error) {
	config = rest.CopyConfig(config)
	// client-go's default of 5 requests a second would stall admissions. The server's own fairness rules still apply.
	config.QPS = -1
	config.WarningHandlerWithContext = warningHandler{}
	typed, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("set up the API server's client: %w", err)
	}
	untyped, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, fmt.Errorf("set up the API server's client: %w", err)
	}
	live, err := NewLive(config)
	if err != nil {
		return nil, err
	}
	return &Clients{Typed: typed, Dynamic: untyped, Discovery: typed.Discovery(), Live: live, config: config}, nil
}

// As returns clients that make every request as another user.
func (c *Clients) As(user string) (*Clients, error) {
	config := rest.CopyConfig(c.config)
	config.Impersonate = rest.ImpersonationConfig{UserName: user}
	return NewClients(config)
}

// Serves says whether the cluster has a resource. Only discovery can tell, since the API server
// refuses a request for want of rights before it looks for the resource.
func (c *Clients) Serves(ctx context.Context, resource schema.GroupVersionResource) (bool, error) {
	return c.Live.serves(ctx, apiPath(resource.Group, resource.Version), resource.Resource)
}

func (l *Live) serves(ctx context.Context, root, resource string) (bool, error) {
	var served metav1.APIResourceList
	err := l.do(ctx, l.client.Get().AbsPath(root)).Into(&served)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Name == resource }), err
}

func apiPath(group, version string) string {
	if group == "" {
		return path.Join("/api", version)
	}
	return path.Join("/apis", group, version)
}
