package stack

import (
	"context"
	"fmt"
	"net"
	"os"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/tools"
)

// ControlPlane is etcd and kube-apiserver, with no controller manager, scheduler or node. It ends with its group.
type ControlPlane struct {
	*Cluster
	apiServer *envtest.APIServer
}

// ControlPlaneOptions are the zero value for an API server that checks owner references as OpenShift's does.
type ControlPlaneOptions struct {
	// NoFinalizerEnforcement leaves OwnerReferencesPermissionEnforcement off, as kubeadm does.
	NoFinalizerEnforcement bool
	// NoAdmissionPolicies serves no ValidatingAdmissionPolicy, as before Kubernetes 1.30.
	NoAdmissionPolicies bool
	// ExemptUser, if set, is a user whose pods Pod Security does not judge.
	ExemptUser string
}

const exemptingConfig = `apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
- name: PodSecurity
  configuration: {apiVersion: pod-security.admission.config.k8s.io/v1, kind: PodSecurityConfiguration, exemptions: {usernames: [%q]}}
`

// StartControlPlane starts one in group, with the namespace default ready for use.
func StartControlPlane(ctx context.Context, group *process.Group, options ControlPlaneOptions) (*ControlPlane, error) {
	paths := map[tools.Tool]string{}
	for _, tool := range []tools.Tool{tools.Etcd, tools.APIServer} {
		path, err := tools.Path(ctx, tool)
		if err != nil {
			return nil, err
		}
		paths[tool], err = group.Wrap(string(tool), path)
		if err != nil {
			return nil, err
		}
		if err := os.Mkdir(group.Path(string(tool)), 0o700); err != nil {
			return nil, err
		}
	}
	address, err := process.FreeAddress()
	if err != nil {
		return nil, err
	}
	server := &envtest.APIServer{Path: paths[tools.APIServer], CertDir: group.Path(string(tools.APIServer))}
	server.Address, server.Port, _ = net.SplitHostPort(address)
	// An explicit address spares the server its search for a default route, which a sandbox may lack.
	flags := server.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").
		Set("shutdown-watch-termination-grace-period", "1s").Set("shutdown-send-retry-after", "true")
	// A Service then gets a loopback address, at which a Link can stand in for kube-proxy.
	flags.Set("service-cluster-ip-range", "127.77.0.0/24")
	if !options.NoFinalizerEnforcement {
		flags.Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	}
	if options.NoAdmissionPolicies {
		const api = "admissionregistration.k8s.io/v1/"
		flags.Set("disable-admission-plugins", "ValidatingAdmissionPolicy").
			Set("runtime-config", api+"validatingadmissionpolicies=false,"+api+"validatingadmissionpolicybindings=false")
	}
	if options.ExemptUser != "" {
		file := group.Path("admission.yaml")
		if err := os.WriteFile(file, fmt.Appendf(nil, exemptingConfig, options.ExemptUser), 0o600); err != nil {
			return nil, err
		}
		flags.Set("admission-control-config-file", file)
	}
	environment := &envtest.Environment{
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: process.Patience,
		ControlPlaneStopTimeout:  process.Patience,
		ControlPlane: envtest.ControlPlane{
			APIServer: server,
			Etcd:      &envtest.Etcd{Path: paths[tools.Etcd], DataDir: group.Path(string(tools.Etcd))},
		},
	}
	config, err := environment.Start()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s\n%s", err, group.Tail(string(tools.Etcd)), group.Tail(string(tools.APIServer)))
	}
	cluster, err := Connect(group, config)
	if err != nil {
		return nil, err
	}
	return &ControlPlane{cluster, server}, cluster.CreateNamespace(ctx, "default")
}

// StartGarbageCollector runs that controller, so that an object goes when its owner does.
func (p *ControlPlane) StartGarbageCollector(ctx context.Context) error {
	program, err := tools.Path(ctx, tools.ControllerManager)
	if err != nil {
		return err
	}
	_, err = p.Group.Start("garbage-collector", program, []string{
		"--kubeconfig", p.Kubeconfig, "--controllers", "garbage-collector-controller", "--leader-elect=false", "--secure-port", "0",
	}, nil)
	return err
}

// StopAPIServer takes the API server away.
func (p *ControlPlane) StopAPIServer() error { return p.apiServer.Stop() }

// StartAPIServer brings it back, with the same address, certificates and data.
func (p *ControlPlane) StartAPIServer() error { return p.apiServer.Start() }
