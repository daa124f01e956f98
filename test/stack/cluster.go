package stack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raygate/raygate/test/process"
	"github.com/raygate/raygate/test/tools"
)

// FieldOwner is the manager of what the stack applies.
const FieldOwner = client.FieldOwner("raygate-test")

// Cluster is an administrator's connection to any API server that can reach our loopback.
type Cluster struct {
	Group  *process.Group
	Config *rest.Config
	Client client.Client
	// Kubeconfig is the administrator's file.
	Kubeconfig string
	// Env is added to the environment of tools and of raygate's replicas.
	Env []string
	// SiteValues are the chart's values, as YAML, without which raygate cannot work in this cluster.
	SiteValues string
	// Timeouts apply to what is started afterwards.
	Timeouts Timeouts
	// SpareReviews keeps access reviews away from Gatekeeper, whose chart sends it everything.
	SpareReviews bool
}

// Connect wraps an API server. What is started against it runs in group.
func Connect(group *process.Group, config *rest.Config) (*Cluster, error) {
	c := &Cluster{Group: group, Config: rest.CopyConfig(config), Timeouts: patient()}
	c.Config.QPS = -1
	c.Config.WarningHandlerWithContext = warningHandler{}
	if err := rest.LoadTLSFiles(c.Config); err != nil {
		return nil, err
	}
	var err error
	c.Client, err = client.New(c.Config, client.Options{})
	if err != nil {
		return nil, err
	}
	c.Kubeconfig, err = c.writeKubeconfig("admin", c.Config.Host, &clientcmdapi.AuthInfo{
		Token: c.Config.BearerToken, ClientCertificateData: c.Config.CertData, ClientKeyData: c.Config.KeyData,
	})
	return c, err
}

// AccountKubeconfig writes a kubeconfig that acts as a ServiceAccount, and returns its path.
func (c *Cluster) AccountKubeconfig(ctx context.Context, namespace, name string) (string, error) {
	return c.accountKubeconfig(ctx, c.Config.Host, namespace, name)
}

func (c *Cluster) accountKubeconfig(ctx context.Context, server, namespace, name string) (string, error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(7 * 24 * 3600))}}
	if err := c.Client.SubResource("token").Create(ctx, account, request); err != nil {
		return "", fmt.Errorf("getting a token for %s/%s: %w", namespace, name, err)
	}
	return c.writeKubeconfig(namespace+"-"+name, server, &clientcmdapi.AuthInfo{Token: request.Status.Token})
}

func (c *Cluster) writeKubeconfig(name, server string, user *clientcmdapi.AuthInfo) (string, error) {
	path := c.Group.Path(name + ".kubeconfig")
	return path, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"local": {Server: server, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: user},
		Contexts:       map[string]*clientcmdapi.Context{"local": {Cluster: "local", AuthInfo: name}},
		CurrentContext: "local",
	}, path)
}

// put creates or replaces an object.
func (c *Cluster) put(ctx context.Context, object client.Object) error {
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		stored := object.DeepCopyObject().(client.Object)
		if err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), stored); apierrors.IsNotFound(err) {
			return c.Client.Create(ctx, object)
		} else if err != nil {
			return err
		}
		object.SetResourceVersion(stored.GetResourceVersion())
		return c.Client.Update(ctx, object)
	})
}

// Apply stores the objects in order, by server-side apply, and leaves them as they were given.
// A Namespace gets its default account, which no controller may be there to make.
func (c *Cluster) Apply(ctx context.Context, objects ...*unstructured.Unstructured) error {
	for _, object := range objects {
		if err := c.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object.DeepCopy()), FieldOwner, client.ForceOwnership); err != nil {
			return fmt.Errorf("applying %s %s: %w", object.GetKind(), object.GetName(), err)
		}
		if object.GetKind() == "Namespace" {
			account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: object.GetName(), Name: "default"}}
			if err := client.IgnoreAlreadyExists(c.Client.Create(ctx, account)); err != nil {
				return err
			}
		}
	}
	return nil
}

// ApplyYAML applies every document of a manifest.
func (c *Cluster) ApplyYAML(ctx context.Context, manifest string) error {
	objects, err := Decode([]byte(manifest))
	if err != nil {
		return err
	}
	return c.Apply(ctx, objects...)
}

// CreateNamespace makes a namespace and its default account.
func (c *Cluster) CreateNamespace(ctx context.Context, name string) error {
	return c.ApplyYAML(ctx, fmt.Sprintf("apiVersion: v1\nkind: Namespace\nmetadata: {name: %q}", name))
}

// Decode reads the objects of a manifest.
func Decode(manifest []byte) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifest)); ; {
		var object *unstructured.Unstructured
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, err
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
}

// Read decodes the files that a glob matches, which must be some, and leaves out kustomizations.
// A relative glob starts at the top of the checkout.
func Read(glob string) ([]*unstructured.Unstructured, error) {
	if !filepath.IsAbs(glob) {
		root, err := tools.Root()
		if err != nil {
			return nil, err
		}
		glob = filepath.Join(root, glob)
	}
	files, err := filepath.Glob(glob)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("no file matches %s", glob)
	}
	var all []*unstructured.Unstructured
	for _, file := range files {
		if filepath.Base(file) == "kustomization.yaml" {
			continue
		}
		manifest, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		objects, err := Decode(manifest)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, objects...)
	}
	return all, nil
}
