package install

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/tools"
)

// replica is the Deployment's container as a process, under its account and with its arguments.
type replica struct {
	*process.Process
	provider, webhook, ops string
}

func freeAddress(t *testing.T) string {
	address, err := process.FreeAddress()
	check(t, err)
	return address
}

// startReplicas replaces whatever runs with two new replicas, started at the same moment.
func (s *site) startReplicas(t *testing.T) {
	t.Helper()
	s.stopReplicas(t)
	var deployment appsv1.Deployment
	check(t, s.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "raygate"}, &deployment))
	pod := deployment.Spec.Template.Spec
	kubeconfig, err := s.AccountKubeconfig(t.Context(), namespace, pod.ServiceAccountName)
	check(t, err)
	program, err := tools.Path(t.Context(), tools.Raygate)
	check(t, err)
	config := file(t, s.kubectl(t, "get", "configmap", "raygate-config", "-n", namespace, "-o", `jsonpath={.data.config\.yaml}`))

	for i := range int(*deployment.Spec.Replicas) {
		r := &replica{provider: freeAddress(t), webhook: freeAddress(t), ops: freeAddress(t)}
		args := slices.Concat(pod.Containers[0].Args, []string{
			"--kubeconfig", kubeconfig, "--config", config, "--listen", r.provider, "--ops-listen", r.ops, "--shutdown-delay", "0",
		})
		if slices.Contains(args, "--webhook-listen=:9443") {
			args = append(args, "--webhook-listen", r.webhook)
		}
		r.Process, err = s.Group.Start(fmt.Sprint("raygate-", i), program, args, s.registry.Env())
		check(t, err)
		s.replicas = append(s.replicas, r)
	}
	s.service.route(t, s.kubectl(t, "get", "service", "raygate", "-n", namespace, "-o", "jsonpath={.spec.clusterIP}"), s.replicas)
	for _, r := range s.replicas {
		check(t, r.Await(t.Context(), "a replica", func() error { return r.has("/metrics", "raygate_installation_complete 1") }))
		check(t, r.has("/readyz", "ok"))
	}
	s.setReady(t, namespace, "raygate", len(s.replicas))
}

func (s *site) stopReplicas(t *testing.T) {
	for _, r := range s.replicas {
		check(t, r.Stop())
	}
	s.replicas = nil
}

func (s *site) setReady(t *testing.T, namespace, deployment string, ready int) {
	s.kubectl(t, "patch", "deployment", deployment, "-n", namespace, "--subresource=status", "--type=merge",
		"-p", fmt.Sprintf(`{"status":{"replicas":2,"readyReplicas":%d}}`, ready))
}

// has checks that a page of the ops listener holds a line.
func (r *replica) has(path, line string) error {
	response, err := http.Get("http://" + r.ops + path)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	return expect(slices.Contains(lines(string(body)), line), "%s lacks %q", path, line)
}

// service spreads connections over the replicas. Gatekeeper, which has no cluster
// DNS here, finds it at localhost; the API server finds it at the cluster address.
type service struct {
	providerPort, webhookPort string

	mu        sync.Mutex
	listeners []net.Listener
	open      []net.Conn
	turn      atomic.Int64
}

func newService(t *testing.T) *service {
	s := &service{}
	_, s.providerPort, _ = net.SplitHostPort(freeAddress(t))
	_, s.webhookPort, _ = net.SplitHostPort(freeAddress(t))
	t.Cleanup(s.close)
	return s
}

func (s *service) route(t *testing.T, clusterIP string, replicas []*replica) {
	s.close()
	s.forward(t, "127.0.0.1:"+s.providerPort, func(turn int) string { return replicas[turn%len(replicas)].provider })
	s.forward(t, clusterIP+":"+s.webhookPort, func(turn int) string { return replicas[turn%len(replicas)].webhook })
}

func (s *service) forward(t *testing.T, address string, backend func(turn int) string) {
	listener, err := net.Listen("tcp", address)
	check(t, err)
	s.listeners = append(s.listeners, listener)
	go func() {
		for {
			front, err := listener.Accept()
			if err != nil {
				return
			}
			s.mu.Lock()
			s.open = append(s.open, front)
			s.mu.Unlock()
			go splice(front, backend(int(s.turn.Add(1))))
		}
	}()
}

func splice(front net.Conn, address string) {
	defer func() { _ = front.Close() }()
	back, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(back, front)
		_ = back.Close()
	}()
	_, _ = io.Copy(front, back)
}

// hangUp makes every caller shake hands again; an open connection would hide a bad certificate.
func (s *service) hangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, connection := range s.open {
		_ = connection.Close()
	}
	s.open = nil
}

func (s *service) close() {
	for _, listener := range s.listeners {
		_ = listener.Close()
	}
	s.listeners = nil
	s.hangUp()
}
