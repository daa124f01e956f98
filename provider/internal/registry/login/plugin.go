package login

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kubeletconfig "k8s.io/kubelet/config/v1"
	protocol "k8s.io/kubelet/pkg/apis/credentialprovider/v1"
	"sigs.k8s.io/yaml"

	"github.com/raygate/raygate/provider/internal/config"
	"github.com/raygate/raygate/provider/internal/redact"
	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
	"github.com/raygate/raygate/provider/internal/textfile"
)

// plugin is a kubelet credential provider. The protocol's three versions have the same fields.
type plugin struct {
	kubeletconfig.CredentialProvider
	path     string
	patterns []keyring.Pattern
}

func loadPlugins(cfg config.Login) ([]plugin, error) {
	if cfg.CredentialProviderConfig == "" {
		return nil, nil
	}
	files := []string{cfg.CredentialProviderConfig}
	// The kubelet takes a folder too.
	if entries, err := os.ReadDir(cfg.CredentialProviderConfig); err == nil {
		files = nil
		for _, entry := range entries {
			if !entry.IsDir() && slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(entry.Name())) {
				files = append(files, filepath.Join(cfg.CredentialProviderConfig, entry.Name()))
			}
		}
	}
	var plugins []plugin
	for _, file := range files {
		loaded, err := loadPluginFile(file, cfg.CredentialProviderBinDir)
		if err != nil {
			return nil, fmt.Errorf("login.credentialProviderConfig %s: %w", file, err)
		}
		plugins = append(plugins, loaded...)
	}
	if len(plugins) == 0 {
		return nil, fmt.Errorf("login.credentialProviderConfig %s lists no provider", cfg.CredentialProviderConfig)
	}
	return plugins, nil
}

func loadPluginFile(file, binDir string) ([]plugin, error) {
	text, err := textfile.Read(file)
	if err != nil {
		return nil, err
	}
	var parsed kubeletconfig.CredentialProviderConfig
	if err := yaml.UnmarshalStrict(text, &parsed); err != nil {
		return nil, redact.ParserError(err)
	}
	if parsed.Kind != "CredentialProviderConfig" {
		return nil, fmt.Errorf("kind is %q, not CredentialProviderConfig", parsed.Kind)
	}
	var plugins []plugin
	for _, provider := range parsed.Providers {
		p, err := newPlugin(provider, binDir)
		if err != nil {
			return nil, fmt.Errorf("provider %q: %w", provider.Name, err)
		}
		plugins = append(plugins, p)
	}
	return plugins, nil
}

func newPlugin(provider kubeletconfig.CredentialProvider, binDir string) (plugin, error) {
	tokens := provider.TokenAttributes
	switch {
	case provider.Name != filepath.Base(provider.Name) || provider.Name == "." || provider.Name == "..":
		return plugin{}, errors.New("name must be a file name in login.credentialProviderBinDir")
	case !strings.HasPrefix(provider.APIVersion, protocol.GroupName+"/"):
		return plugin{}, fmt.Errorf("apiVersion is %q, not %s", provider.APIVersion, protocol.SchemeGroupVersion)
	case len(provider.MatchImages) == 0:
		return plugin{}, errors.New("matchImages is empty")
	case tokens != nil && tokens.RequireServiceAccount != nil && *tokens.RequireServiceAccount:
		return plugin{}, errors.New("it requires a pod's ServiceAccount token, which raygate does not have")
	}
	path, err := filepath.Abs(filepath.Join(binDir, provider.Name))
	if err == nil {
		_, err = exec.LookPath(path)
	}
	if err != nil {
		return plugin{}, err
	}
	p := plugin{CredentialProvider: provider, path: path}
	for _, glob := range provider.MatchImages {
		pattern, ok := keyring.ParsePattern(glob)
		if !ok {
			return plugin{}, fmt.Errorf("matchImages: %q is not a host", glob)
		}
		p.patterns = append(p.patterns, pattern)
	}
	return p, nil
}

func (p plugin) matches(ref image.Reference) bool {
	return slices.ContainsFunc(p.patterns, func(pattern keyring.Pattern) bool { return pattern.Matches(ref.Repository()) })
}

// cacheKeys are for the key types Image, Registry and Global.
func (p plugin) cacheKeys(ref image.Reference) []string {
	return []string{p.path + " " + ref.Repository(), p.path + " " + ref.Host, p.path}
}

func (p plugin) run(ctx context.Context, ref image.Reference) (result, error) {
	input, err := json.Marshal(protocol.CredentialProviderRequest{
		TypeMeta: metav1.TypeMeta{Kind: "CredentialProviderRequest", APIVersion: p.APIVersion},
		Image:    ref.Repository(),
	})
	if err != nil {
		return result{}, err
	}
	var env []string
	for _, variable := range p.Env {
		env = append(env, variable.Name+"="+variable.Value)
	}
	output, err := execute(ctx, p.path, p.Args, env, input)
	if err != nil {
		return result{}, err
	}
	var response protocol.CredentialProviderResponse
	if json.Unmarshal(output, &response) != nil || response.Kind != "CredentialProviderResponse" || response.APIVersion != p.APIVersion {
		return result{}, errors.New("its output is not a CredentialProviderResponse")
	}
	keyTypes := []protocol.PluginCacheKeyType{protocol.ImagePluginCacheKeyType, protocol.RegistryPluginCacheKeyType, protocol.GlobalPluginCacheKeyType}
	keyType := slices.Index(keyTypes, response.CacheKeyType)
	if keyType < 0 {
		return result{}, errors.New("its cacheKeyType is unknown")
	}
	credentials := map[string]keyring.Credential{}
	for key, auth := range response.Auth {
		credentials[key] = keyring.NewCredential(auth.Username, auth.Password)
	}
	given := result{secret: keyring.Of(credentials), key: p.cacheKeys(ref)[keyType]}
	if response.CacheDuration != nil {
		given.ttl = response.CacheDuration.Duration
	} else if p.DefaultCacheDuration != nil {
		given.ttl = p.DefaultCacheDuration.Duration
	}
	return given, nil
}
