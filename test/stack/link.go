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

// Link relays TCP connections on loopback, and can be slowed or cut.
type Link struct {
	listener net.Listener
	delay    atomic.Int64

	mu   sync.Mutex
	cut  bool
	open []net.Conn
}

// NewLink listens until Close.
func NewLink() (*Link, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	return &Link{listener: listener}, err
}

// To starts relaying to an HTTPS server, and returns the URL to use in its place.
func (l *Link) To(server string) string {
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

func (l *Link) relay(near net.Conn, address string) {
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
