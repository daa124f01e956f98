package main

import (
	"strings"
	"testing"
)

func TestServeAndDoctorNameABadFlag(t *testing.T) {
	for args, want := range map[string]string{
		"serve":              "give --cert-dir or --installation",
		"serve --cert-dir d": "give its CA with --client-ca",
		"serve --cert-dir d --client-ca f --webhook-listen :1":   "needs --webhook-token-file",
		"serve --cert-dir d --client-ca f --insecure-any-client": "--insecure-any-client checks no client",
		"serve --installation ns --cert-dir d":                   "drop --cert-dir",
		"serve --installation ns --listen=":                      "--listen is empty",
		"serve --installation ns --log-level loud":               "--log-level must be",
		"serve --installation ns --shutdown-delay -1s":           "--shutdown-delay",
		"serve --installation ns --config absent.yaml":           "absent.yaml",
		"serve --installation ns --kubeconfig absent.kubeconfig": "absent.kubeconfig",
		"doctor -o yaml": "want text or json",
		"doctor --workload-namespace= --kubeconfig absent": "--workload-namespace",
	} {
		root := newRootCommand()
		root.SetArgs(strings.Fields(args))
		if err := root.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
