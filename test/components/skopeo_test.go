//go:build components

package components

import (
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/raygate/raygate/test/e2e"
	"github.com/raygate/raygate/test/registry"
	"github.com/raygate/raygate/test/stack"
	"github.com/raygate/raygate/test/tools"
	"github.com/raygate/raygate/test/workload"
)

// pull is one image on an OpenShift node. Every setting is about the image's own registry.
type pull struct {
	image string
	// podLogin and nodeLogin are passwords for locked.test, in the pod's secret and in the global one.
	podLogin, nodeLogin string
	// mirror serves references of one kind, "Tag" or "Digest".
	mirror, by           string
	neverSource, blocked bool
	// fails is the finding that names the cause, or empty if the pull works.
	fails string
}

// skopeo pulls with CRI-O's library. raygate must deny exactly what it cannot pull.
func TestVerdictsAgreeWithSkopeo(t *testing.T) {
	s := startSite(t)
	const right, wrong = registry.Password, "stale"
	digest := "/team/ray@" + s.digest
	for name, p := range map[string]pull{
		"public":                        {image: "open.test/team/ray:good"},
		"by digest":                     {image: "open.test" + digest},
		"mistyped tag":                  {image: "open.test/team/ray:god", fails: "image-not-found"},
		"mistyped repository":           {image: "open.test/team/rye:good", fails: "image-not-found"},
		"index":                         {image: "open.test/team/ray:index"},
		"index without our child":       {image: "open.test/team/ray:lost-amd64", fails: "image-incomplete"},
		"index without another child":   {image: "open.test/team/ray:lost-arm64"},
		"Helm chart":                    {image: "open.test/team/ray:chart", fails: "image-unusable"},
		"no login":                      {image: "locked.test/team/ray:good", fails: "pull-unauthorized"},
		"pod's login":                   {image: "locked.test/team/ray:good", podLogin: right},
		"stale login":                   {image: "locked.test/team/ray:good", podLogin: wrong, fails: "pull-unauthorized"},
		"login and mistyped tag":        {image: "locked.test/team/ray:god", podLogin: right, fails: "image-not-found"},
		"node's login":                  {image: "locked.test/team/ray:good", nodeLogin: right},
		"node's stale login":            {image: "locked.test/team/ray:good", nodeLogin: wrong, fails: "pull-unauthorized"},
		"tag mirror":                    {image: "bare.test/team/ray:good", mirror: "open.test", by: "Tag"},
		"tag mirror, digest":            {image: "bare.test" + digest, mirror: "open.test", by: "Tag", fails: "image-not-found"},
		"digest mirror":                 {image: "bare.test" + digest, mirror: "open.test", by: "Digest"},
		"digest mirror, tag":            {image: "bare.test/team/ray:good", mirror: "open.test", by: "Digest", fails: "image-not-found"},
		"empty mirror":                  {image: "open.test/team/ray:good", mirror: "bare.test", by: "Tag"},
		"empty mirror, never source":    {image: "open.test/team/ray:good", mirror: "bare.test", by: "Tag", neverSource: true, fails: "image-not-found"},
		"mirror, never source":          {image: "bare.test/team/ray:good", mirror: "open.test", by: "Tag", neverSource: true},
		"never source by digest, tag":   {image: "open.test/team/ray:good", mirror: "bare.test", by: "Digest", neverSource: true, fails: "registry-blocked"},
		"never source by tag, digest":   {image: "open.test" + digest, mirror: "bare.test", by: "Tag", neverSource: true, fails: "registry-blocked"},
		"locked mirror, node's login":   {image: "bare.test/team/ray:good", mirror: "locked.test", by: "Tag", nodeLogin: right},
		"locked mirror, no login":       {image: "bare.test/team/ray:good", mirror: "locked.test", by: "Tag", fails: "image-not-found"},
		"locked mirror, pod's login":    {image: "bare.test/team/ray:good", mirror: "locked.test", by: "Tag", podLogin: right, fails: "image-not-found"},
		"open mirror of a locked image": {image: "locked.test/team/ray:good", mirror: "open.test", by: "Tag"},
		"blocked":                       {image: "open.test/team/ray:good", blocked: true, fails: "registry-blocked"},
		"blocked, with a mirror":        {image: "bare.test/team/ray:good", blocked: true, mirror: "open.test", by: "Tag"},
	} {
		t.Run(name, func(t *testing.T) {
			if output, err := s.run(t, tools.Skopeo, s.skopeoArgs(t, p)...); (err != nil) != (p.fails != "") {
				t.Errorf("the table has %q, but skopeo ended with %v:\n%s", p.fails, err, output)
			}
			output, err := s.run(t, tools.Raygate, "check", "--assume-complete", "--platform=openshift",
				"--config", s.write(t, "raygate.yaml", "{version: 1, network: {proxyResolves: true}}"), s.write(t, "cluster.yaml", p.manifests(t)))
			if (err != nil) != (p.fails != "") || !strings.Contains(output, p.fails) {
				t.Errorf("want %q, but raygate ended with %v:\n%s", p.fails, err, output)
			}
		})
	}
}

func (s *site) run(t *testing.T, tool tools.Tool, args ...string) (string, error) {
	program, err := tools.Path(t.Context(), tool)
	e2e.Must(t, err)
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(append(os.Environ(), s.Env()...), "HOME="+t.TempDir())
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (p pull) host() string { return strings.Split(p.image, "/")[0] }

// skopeoArgs write registries.conf as OpenShift's machine config operator would.
func (s *site) skopeoArgs(t *testing.T, p pull) []string {
	conf := fmt.Sprintf("[[registry]]\nlocation = %q\nblocked = %t\n", p.host(), p.blocked || p.neverSource)
	if p.mirror != "" {
		conf += fmt.Sprintf("[[registry.mirror]]\nlocation = %q\npull-from-mirror = \"%s-only\"\n", p.mirror, strings.ToLower(p.by))
	}
	logins := "{}"
	if p.nodeLogin != "" {
		logins = fmt.Sprintf(`{"locked.test": {"auth": %q}}`, base64.StdEncoding.EncodeToString([]byte(registry.User+":"+p.nodeLogin)))
	}
	args := []string{
		"--registries-conf", s.write(t, "registries.conf", conf), "--insecure-policy", "--override-os=linux", "--override-arch=amd64",
		"copy", "--src-authfile", s.write(t, "auth.json", `{"auths": `+logins+`}`),
	}
	// The kubelet passes on only the logins that match the image as written.
	if p.podLogin != "" && p.host() == "locked.test" {
		args = append(args, "--src-creds", registry.User+":"+p.podLogin)
	}
	// Unlike a folder, this archive takes only what a runtime could.
	return append(args, "docker://"+p.image, "docker-archive:"+filepath.Join(t.TempDir(), "image.tar"))
}

func (p pull) manifests(t *testing.T) string {
	objects, err := stack.Operator(t.Context())
	e2e.Must(t, err)
	ray := workload.With(p.image)
	if p.podLogin != "" {
		ray.Head.Secrets = []string{"login"}
		objects = append(objects, workload.Login("ml", "login", "locked.test", registry.User, p.podLogin))
	}
	if p.nodeLogin != "" {
		objects = append(objects, workload.Login("openshift-config", "pull-secret", "locked.test", registry.User, p.nodeLogin))
	}
	text := string(e2e.Manifest(t, append(objects, ray.In("ml"))...)) +
		"---\n{apiVersion: v1, kind: Node, metadata: {name: a}, status: {nodeInfo: {operatingSystem: linux, architecture: amd64}}}\n"
	const header = "---\napiVersion: config.openshift.io/v1\nmetadata: {name: cluster}\n"
	if p.blocked {
		text += header + fmt.Sprintf("kind: Image\nspec: {registrySources: {blockedRegistries: [%s]}}\n", p.host())
	}
	if p.mirror != "" {
		policy := map[bool]string{true: "NeverContactSource", false: "AllowContactingSource"}[p.neverSource]
		text += header + fmt.Sprintf("kind: Image%sMirrorSet\nspec: {image%[1]sMirrors: [{source: %s, mirrors: [%s], mirrorSourcePolicy: %s}]}\n", p.by, p.host(), p.mirror, policy)
	}
	return text
}
