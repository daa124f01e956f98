package certs_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/raygate/raygate/provider/internal/server/certs"
)

const day = 24 * time.Hour

func renew(t *testing.T, issued certs.Issued, at time.Time, names ...string) (certs.Issued, bool) {
	t.Helper()
	changed, err := issued.Renew(names, at)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := certs.VerifyServing(issued.Cert, issued.CA, names, at); err != nil {
		t.Fatal(err)
	}
	if _, err := tls.X509KeyPair(issued.Cert, issued.Key); err != nil {
		t.Fatal(err)
	}
	return issued, changed
}

func TestRenewReplacesOnlyWhatItMust(t *testing.T) {
	now := time.Now()
	first, _ := renew(t, certs.Issued{}, now, "a.svc")
	for name, c := range map[string]struct {
		damage         func(*certs.Issued)
		after          time.Duration
		names          []string
		newCert, newCA bool
	}{
		"good":                   {after: 270 * day},
		"certificate near end":   {after: 280 * day, newCert: true},
		"CA near end":            {after: 3600 * day, newCert: true, newCA: true},
		"another name":           {names: []string{"b.svc"}, newCert: true},
		"key of another":         {damage: func(i *certs.Issued) { i.Key = i.CAKey }, newCert: true},
		"CA without its own key": {damage: func(i *certs.Issued) { i.CAKey = []byte("garbage") }, newCert: true, newCA: true},
	} {
		given := first
		if c.damage != nil {
			c.damage(&given)
		}
		got, changed := renew(t, given, now.Add(c.after), append([]string{"a.svc"}, c.names...)...)
		if newCA := !bytes.Equal(got.CA, first.CA); changed != c.newCert || newCA != c.newCA {
			t.Errorf("%s: changed %t, new CA %t; want %t, %t", name, changed, newCA, c.newCert, c.newCA)
		}
	}
}

func TestTokens(t *testing.T) {
	var store certs.Store
	if store.ValidToken("") {
		t.Error("an empty store accepted an empty token")
	}
	for _, bad := range []string{"", "short", "long-enough/but-a-path", "long enough but spaced"} {
		if err := store.SetTokens([]byte(bad)); err == nil || bad != "" && strings.Contains(err.Error(), bad) {
			t.Errorf("%q: want an error that does not show the token, got %v", bad, err)
		}
	}
}

func TestFilesAreReloadedAndABadOneChangesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		files := certs.Files{CertDir: dir, ClientCA: filepath.Join(dir, "ca.crt"), Token: filepath.Join(dir, "token")}
		write := func(issued certs.Issued, token string) {
			for name, content := range map[string][]byte{"tls.crt": issued.Cert, "tls.key": issued.Key, "ca.crt": issued.CA, "token": []byte(token)} {
				if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			time.Sleep(time.Minute)
			synctest.Wait()
		}
		var store certs.Store
		if err := files.Load(&store); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("with no files: %v", err)
		}
		var log bytes.Buffer
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		go files.Watch(ctx, &store, slog.New(slog.NewTextHandler(&log, nil)))

		first, _ := renew(t, certs.Issued{}, time.Now(), "a.svc")
		write(first, "the-first-long-token")
		serving, clients := store.ServingExpiry(), store.ClientCAExpiry()

		second, _ := renew(t, certs.Issued{}, time.Now(), "a.svc")
		write(certs.Issued{Cert: second.Cert, Key: first.Key}, "")
		if store.ServingExpiry() != serving || store.ClientCAExpiry() != clients || !store.ValidToken("the-first-long-token") {
			t.Error("half-written files replaced good ones")
		}
		if got := strings.Count(log.String(), "does not match"); got != 1 {
			t.Errorf("want the fault logged once:\n%s", &log)
		}

		write(second, "the-second-long-token")
		if !store.ServingExpiry().After(serving) || !store.ClientCAExpiry().After(clients) ||
			store.ValidToken("the-first-long-token") || !store.ValidToken("the-second-long-token") {
			t.Error("new files were not loaded")
		}
	})
}
