//go:build linux

package node

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"testing"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
)

const (
	serverCert = scratch + "/apiserver/tls.crt"
	// serverKey also signs ServiceAccount tokens.
	serverKey = scratch + "/apiserver/tls.key"
)

func (c *Cluster) startAPIServer(t *testing.T) {
	pair, err := c.CA.Issue("kubernetes.default.svc", Address, apiService)
	e2e.Must(t, err)
	e2e.Must(t, pair.Write(filepath.Dir(serverCert)))
	token := rand.Text()
	group, err := process.NewGroup()
	e2e.Must(t, err)
	c.Cluster, err = stack.Connect(group, &rest.Config{
		Host: "https://" + Address + ":6443", BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: c.CA.PEM},
	})
	e2e.Must(t, err)
	t.Setenv("KUBECONFIG", c.Kubeconfig)

	c.startTool(t, tools.Etcd, "--data-dir=etcd", "--unsafe-no-fsync")
	c.startTool(t, tools.APIServer,
		"--etcd-servers=http://127.0.0.1:2379", "--bind-address="+Address, "--advertise-address="+Address,
		"--tls-cert-file="+serverCert, "--tls-private-key-file="+serverKey,
		"--token-auth-file="+write(t, scratch+"/tokens.csv", token+",admin,admin,system:masters\n"),
		"--authorization-mode=RBAC", "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
		"--service-account-key-file="+serverCert, "--service-account-signing-key-file="+serverKey,
		"--service-account-issuer=https://kubernetes.default.svc", "--service-cluster-ip-range="+serviceRange,
		"--kubelet-preferred-address-types=InternalIP", "--feature-gates=ImageVolume=true",
	)
}

func (c *Cluster) awaitAPIServer(t *testing.T) {
	api, err := discovery.NewDiscoveryClientForConfig(c.Config)
	e2e.Must(t, err)
	c.Await(t, "the API server", func(ctx context.Context) error {
		return api.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
}

func (c *Cluster) startControllers(t *testing.T) {
	common := []string{"--kubeconfig=" + c.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500"}
	c.startTool(t, tools.Scheduler, common...)
	c.startTool(t, tools.ControllerManager, append(common,
		"--service-account-private-key-file="+serverKey, "--root-ca-file="+c.CAFile, "--flex-volume-plugin-dir="+scratch+"/volumes",
		// On a busy machine a late heartbeat must not evict the pods.
		"--node-monitor-grace-period=1h",
	)...)
}
