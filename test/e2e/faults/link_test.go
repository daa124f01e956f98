package faults

import (
	"io"
	"net"
	"strings"
	"sync"
)

// link relays TCP connections, unless it is cut.
type link struct {
	listener net.Listener

	mu   sync.Mutex
	cut  bool
	open []net.Conn
}

// to starts relaying to an HTTPS server, and returns the URL to use in its place.
func (l *link) to(server string) string {
	address := strings.Trim(strings.TrimPrefix(server, "https://"), "/")
	go func() {
		for {
			near, err := l.listener.Accept()
			if err != nil {
				return
			}
			go l.relay(near, address)
		}
	}()
	return "https://" + l.listener.Addr().String()
}

func (l *link) relay(near net.Conn, address string) {
	defer func() { _ = near.Close() }()
	l.mu.Lock()
	cut := l.cut
	l.open = append(l.open, near)
	l.mu.Unlock()
	if cut {
		return
	}
	far, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

func (l *link) setCut(cut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = cut
	for _, conn := range l.open {
		_ = conn.Close()
	}
	l.open = nil
}
