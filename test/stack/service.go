package stack

import (
	"errors"
	"net"

	"github.com/raygate/raygate/test/process"
)

// service stands in for kube-proxy and cluster DNS. Gatekeeper finds the replicas at localhost,
// and the API server finds them at the address of raygate's Service.
type service struct {
	providerPort, webhookPort string
	provider, webhook         *Link
}

func newService() (*service, error) {
	provider, err := process.FreeAddress()
	webhook, webhookErr := process.FreeAddress()
	if err := errors.Join(err, webhookErr); err != nil {
		return nil, err
	}
	s := &service{}
	_, s.providerPort, _ = net.SplitHostPort(provider)
	_, s.webhookPort, _ = net.SplitHostPort(webhook)
	s.provider, err = newLinkAt(provider)
	return s, err
}

func (s *service) providerURL() string { return "https://localhost:" + s.providerPort }

// route ends the open connections and sends new ones to the replicas. Each install gives the Service a new address.
func (s *service) route(clusterIP string, replicas []*Replica) (err error) {
	if s.webhook != nil {
		_ = s.webhook.Close()
	}
	s.webhook, err = newLinkAt(net.JoinHostPort(clusterIP, s.webhookPort))
	if err != nil {
		return err
	}
	s.setBackends(replicas)
	s.provider.SetCut(false)
	return nil
}

// setBackends sends new connections to the replicas, and leaves the open ones alone.
func (s *service) setBackends(replicas []*Replica) {
	var providers, webhooks []string
	for _, replica := range replicas {
		providers, webhooks = append(providers, replica.Address), append(webhooks, replica.webhookAddress)
	}
	s.provider.setBackends(providers)
	s.webhook.setBackends(webhooks)
}

func (s *service) links() []*Link {
	if s.webhook == nil {
		return []*Link{s.provider}
	}
	return []*Link{s.provider, s.webhook}
}

func (s *service) close() {
	for _, link := range s.links() {
		_ = link.Close()
	}
}

// HangUp makes Gatekeeper and the API server connect again, since an open connection would hide a bad certificate.
func (p *Provider) HangUp() {
	for _, link := range p.service.links() {
		link.SetCut(false)
	}
}

// CutWebhook says whether the API server's calls to the repair webhook fail. Gatekeeper's calls still get through.
func (p *Provider) CutWebhook(cut bool) { p.service.webhook.SetCut(cut) }

// Divert sends Gatekeeper's calls to another address, until undo is called or the replicas are started again.
func (p *Provider) Divert(address string) (undo func()) {
	p.service.provider.route(address)
	return func() {
		var addresses []string
		for _, replica := range p.Replicas {
			addresses = append(addresses, replica.Address)
		}
		p.service.provider.route(addresses...)
	}
}
