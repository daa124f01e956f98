package netguard_test

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/registry/netguard"
)

const proxyAddress = "127.0.0.1:3128"

var errNoNetwork = errors.New("this dialer connects to nothing")

// fakeNetwork records what the guard asks for, and opens no socket.
type fakeNetwork struct {
	addresses []string
	proxied   bool

	mu               sync.Mutex
	resolved, dialed []string
}

func (n *fakeNetwork) get(t *testing.T, cfg config.Network, host string) error {
	t.Helper()
	record := func(list *[]string, item string) {
		n.mu.Lock()
		defer n.mu.Unlock()
		*list = append(*list, item)
	}
	guard, err := netguard.New(cfg, netguard.Network{
		Resolve: func(_ context.Context, name string) (addrs []netip.Addr, _ error) {
			record(&n.resolved, name)
			for _, text := range n.addresses {
				addrs = append(addrs, netip.MustParseAddr(text))
			}
			return addrs, nil
		},
		Dial: func(_ context.Context, _, address string) (net.Conn, error) {
			record(&n.dialed, address)
			return nil, errNoNetwork
		},
		Proxy: func(*url.URL) (proxy *url.URL, _ error) {
			if n.proxied {
				proxy = &url.URL{Scheme: "http", Host: proxyAddress}
			}
			return proxy, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	request := &http.Request{Method: http.MethodGet, URL: &url.URL{Scheme: "https", Host: host}, Header: http.Header{}}
	response, err := guard.Transport(nil).RoundTrip(request.WithContext(t.Context()))
	if err == nil {
		_ = response.Body.Close()
	}
	return err
}

func wantRefused(t *testing.T, n *fakeNetwork, cfg config.Network, host, reason string) {
	t.Helper()
	err := n.get(t, cfg, host)
	if refused, ok := errors.AsType[*netguard.RefusedError](err); !ok || !strings.Contains(refused.Reason, reason) || len(n.dialed) > 0 {
		t.Errorf("%s at %q, proxied %t: got %v and dialed %q, want a refusal with %q", host, n.addresses, n.proxied, err, n.dialed, reason)
	}
}

func wantDialed(t *testing.T, n *fakeNetwork, cfg config.Network, host string, want ...string) {
	t.Helper()
	if err := n.get(t, cfg, host); !errors.Is(err, errNoNetwork) || !slices.Equal(slices.Sorted(slices.Values(n.dialed)), want) {
		t.Errorf("%s: got %v and dialed %q, want %q", host, err, n.dialed, want)
	}
}

func TestRefusedAddresses(t *testing.T) {
	for reason, addresses := range map[string][]string{
		"loopback":    {"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"},
		"link-local":  {"169.254.170.2", "fe80::1", "fe80::1%eth0"},
		"unspecified": {"0.0.0.0", "0.1.2.3", "::", "224.0.0.1", "255.255.255.255", "ff02::1"},
		"metadata": {
			"169.254.169.254", "::ffff:169.254.169.254", "::ffff:0:a9fe:a9fe", "64:ff9b::a9fe:a9fe", "64:ff9b:1::a9fe:a9fe", "64:ff9b:1:a9fe:a9:fe00::",
			"64:ff9b:1:a9:fe:a9fe::", "64:ff9b:1:0:a9:fea9:fe00:0",
			"fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254", "100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:c1::a9fe:a9fe",
		},
	} {
		for _, address := range addresses {
			for _, proxied := range []bool{false, true} {
				wantRefused(t, &fakeNetwork{addresses: []string{"203.0.113.1", address}, proxied: proxied}, config.Network{}, "a.test", reason)
				wantRefused(t, &fakeNetwork{proxied: proxied}, config.Network{ProxyResolves: true}, net.JoinHostPort(address, "443"), reason)
			}
		}
	}
}

func TestNamesThatOnlyAProxyWouldResolve(t *testing.T) {
	for host, reason := range map[string]string{
		"localhost": "loopback", "a.LocalHost.:80": "loopback", proxyAddress: "loopback", "metadata.google.internal.": "metadata",
		"2130706433": "malformed", "127.1": "malformed", "0x7f000001": "malformed", "0177.0.0.1": "malformed", "ⓛocalhost": "malformed",
	} {
		wantRefused(t, &fakeNetwork{proxied: true}, config.Network{ProxyResolves: true}, host, reason)
	}
}

func TestDialsTheAddressesThatItChecked(t *testing.T) {
	n := &fakeNetwork{addresses: []string{"10.0.0.7", "fd12::7", "64:ff9b::cb00:7101"}}
	wantDialed(t, n, config.Network{}, "a.test:5000", "10.0.0.7:5000", "[64:ff9b::cb00:7101]:5000", "[fd12::7]:5000")
	if len(n.resolved) != 1 {
		t.Errorf("resolved %q, want once", n.resolved)
	}
}

func TestProxyIsExempt(t *testing.T) {
	wantDialed(t, &fakeNetwork{addresses: []string{"203.0.113.1"}, proxied: true}, config.Network{}, "a.test", proxyAddress)
	n := &fakeNetwork{proxied: true}
	if wantDialed(t, n, config.Network{ProxyResolves: true}, "a.test", proxyAddress); len(n.resolved) > 0 {
		t.Errorf("resolved %q, which is the proxy's job", n.resolved)
	}
}

func TestANameThatDoesNotResolveHereGoesToTheProxy(t *testing.T) {
	wantDialed(t, &fakeNetwork{proxied: true}, config.Network{}, "a.test", proxyAddress)
}

func TestAllowedHosts(t *testing.T) {
	cfg := config.Network{AllowedHosts: []string{"*.corp.test", "docker.io", "169.254.169.254"}, ProxyResolves: true}
	for _, host := range []string{"a.corp.test", "registry-1.docker.io", "auth.docker.io"} {
		wantDialed(t, &fakeNetwork{proxied: true}, cfg, host, proxyAddress)
	}
	for host, reason := range map[string]string{"corp.test": "allowedHosts", "a.corp.test:22": "allowedHosts", "169.254.169.254": "metadata"} {
		wantRefused(t, &fakeNetwork{}, cfg, host, reason)
	}
}
