package login

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/raygate/raygate/provider/internal/facts"
	"github.com/raygate/raygate/provider/internal/registry/image"
	"github.com/raygate/raygate/provider/internal/registry/keyring"
	"github.com/raygate/raygate/provider/internal/textfile"
)

const (
	// dockerHubServer is the name under which Docker keeps its own registry's login.
	dockerHubServer = "https://index.docker.io/v1/"
	// identityTokenUser is the user name with which a helper marks a refresh token.
	identityTokenUser = "<token>"
	helperTTL         = 5 * time.Minute
)

// docker is the content of Docker's config.json.
type docker struct {
	passwords, identityTokens keyring.Secret
	store                     string
	helpers                   map[string]string
}

func loadDocker() (*docker, error) {
	dir := os.Getenv("DOCKER_CONFIG")
	if dir == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return nil, fmt.Errorf("the Docker login: %w", err)
		}
		dir = filepath.Join(home, ".docker")
	}
	path := filepath.Join(dir, "config.json")
	text, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the Docker login: %s does not exist; run `docker login` or set DOCKER_CONFIG", path)
	} else if err != nil {
		return nil, fmt.Errorf("the Docker login: %w", err)
	}
	passwords := keyring.DecodeDockerConfig("", text)
	if passwords.State == facts.SecretUndecodable {
		return nil, fmt.Errorf("the Docker login: %s cannot be decoded: %s", path, passwords.Detail)
	}
	var file struct {
		Auths map[string]struct {
			IdentityToken string `json:"identitytoken"`
		} `json:"auths"`
		CredsStore  string            `json:"credsStore"`
		CredHelpers map[string]string `json:"credHelpers"`
	}
	if json.Unmarshal(text, &file) != nil {
		return nil, fmt.Errorf("the Docker login: %s cannot be decoded: a value in its JSON has the wrong type", path)
	}
	tokens := map[string]keyring.Credential{}
	for key, entry := range file.Auths {
		tokens[key] = keyring.NewCredential(identityTokenUser, entry.IdentityToken)
	}
	return &docker{passwords, keyring.Of(tokens), file.CredsStore, file.CredHelpers}, nil
}

func (d *docker) stored() []result {
	return []result{{secret: d.passwords}, {secret: d.identityTokens, identityToken: true}}
}

func (d *docker) helper(host string) string { return cmp.Or(d.helpers[serverOf(host)], d.store) }

func serverOf(host string) string {
	if host == image.DockerHub {
		return dockerHubServer
	}
	return host
}

func runHelper(ctx context.Context, helper, host, key string) (result, error) {
	output, err := execute(ctx, "docker-credential-"+helper, []string{"get"}, nil, []byte(serverOf(host)))
	if err != nil && bytes.Contains(output, []byte("credentials not found")) {
		return result{key: key, ttl: helperTTL}, nil
	} else if err != nil {
		return result{}, err
	}
	var found struct{ Username, Secret string }
	if json.Unmarshal(output, &found) != nil {
		return result{}, errors.New("its output is not a credential")
	}
	secret := keyring.Of(map[string]keyring.Credential{host: keyring.NewCredential(found.Username, found.Secret)})
	return result{secret: secret, identityToken: found.Username == identityTokenUser, key: key, ttl: helperTTL}, nil
}
