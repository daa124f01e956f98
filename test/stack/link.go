package stack

import (
	"bytes"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Link relays TCP connections on loopback to its backends in turn, and can be slowed or cut.
type Link struct {
	listener net.Listener
	delay    atomic.Int64

	mu       sync.Mutex
	backends []string
	accepted int
	cut      bool
	open     []net.Conn
}

// NewLink listens on a free port until Close.
func NewLink() (*Link, error) { return newLinkAt("127.0.0.1:0") }

func newLinkAt(address string) (*Link, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	l := &Link{listener: listener}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go l.relay(near)
		}
	}()
	return l, nil
}

// To relays to an HTTPS server, and returns the URL to use in its place.
func (l *Link) To(server string) string {
	l.route(strings.Trim(strings.TrimPrefix(server, "https://"), "/"))
	return "https://" + l.listener.Addr().String()
}

// route ends the open connections, and sends new ones to these addresses.
func (l *Link) route(backends ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.backends = backends
	l.closeOpen()
}

func (l *Link) setBackends(backends []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.backends = backends
}

// accept returns the backend for a new connection, if there is one to give.
func (l *Link) accept(near net.Conn) (address string, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cut || len(l.backends) == 0 {
		return "", false
	}
	l.open = append(l.open, near)
	l.accepted++
	return l.backends[l.accepted%len(l.backends)], true
}

func (l *Link) relay(near net.Conn) {
	defer func() { _ = near.Close() }()
	address, ok := l.accept(near)
	if !ok {
		return
	}
	far, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	go func() {
		l.copyLate(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

// copyLate delivers each piece after the delay, without holding back the pieces behind it any longer.
func (l *Link) copyLate(to io.Writer, from io.Reader) {
	type piece struct {
		data []byte
		due  time.Time
	}
	pieces := make(chan piece, 1<<14)
	go func() {
		defer close(pieces)
		for buffer := make([]byte, 32<<10); ; {
			n, err := from.Read(buffer)
			pieces <- piece{bytes.Clone(buffer[:n]), time.Now().Add(time.Duration(l.delay.Load()))}
			if err != nil {
				return
			}
		}
	}()
	for next := range pieces {
		time.Sleep(time.Until(next.due))
		_, _ = to.Write(next.data)
	}
}

// SetDelay makes what clients send from now on arrive that much later.
func (l *Link) SetDelay(delay time.Duration) { l.delay.Store(int64(delay)) }

// SetCut ends the open connections, and says whether new ones are ended too.
func (l *Link) SetCut(cut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut = cut
	l.closeOpen()
}

func (l *Link) closeOpen() {
	for _, conn := range l.open {
		_ = conn.Close()
	}
	l.open = nil
}

// Close ends the link.
func (l *Link) Close() error {
	l.SetCut(true)
	return l.listener.Close()
}
