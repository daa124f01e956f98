// Package keyring reads pull secrets and matches them to images exactly as the kubelet does.
package keyring

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// Credential is a user name and password that cannot be printed or marshalled.
// The zero value is anonymous.
type Credential struct {
	// A closure hides the text even from printers that walk unexported fields.
	reveal func() (username, password string)
	id     ID
}

// ID tells credentials apart, for cache keys. It is zero for anonymous.
type ID [sha256.Size]byte

// NewCredential returns a credential. Runtimes pull anonymously if either part is empty.
func NewCredential(username, password string) Credential {
	if username == "" || password == "" {
		return Credential{}
	}
	return Credential{
		reveal: func() (string, string) { return username, password },
		id:     sha256.Sum256([]byte(strconv.Quote(username) + password)),
	}
}

// Anonymous says whether there is nothing to send.
func (c Credential) Anonymous() bool { return c.reveal == nil }

// ID is the same for equal credentials.
func (c Credential) ID() ID { return c.id }

// Reveal returns the text, to be sent to a registry and nowhere else.
func (c Credential) Reveal() (username, password string) {
	if c.Anonymous() {
		return "", ""
	}
	return c.reveal()
}

// Format prints a placeholder for every verb.
func (Credential) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, "[credential]") }

// MarshalText always fails, and with it JSON and YAML.
func (Credential) MarshalText() ([]byte, error) {
	return nil, errors.New("a credential cannot be marshalled")
}
