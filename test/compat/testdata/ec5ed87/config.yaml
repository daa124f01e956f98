version: 1
platform: openshift
deadline: 1.2s
operator:
  accounts:
  - {namespace: ray-system, name: kuberay-operator}
  finalizerEnforcement: enabled
registries:
- {host: "*.corp.test", nodeAuthenticated: true}
- {host: upstream.test, mirrors: [mirror.test]}
- {host: "lab.test:5000", plainHTTP: true}
- {host: public.test, caFile: ca.crt}
- {host: public.test/cached, pullThrough: true}
- host: private.test
  ca: |
    -----BEGIN CERTIFICATE-----
    MIIBeTCCAR+gAwIBAgIURJOVRhdxZ+zM13QIq+y4Vj653WwwCgYIKoZIzj0EAwIw
    EjEQMA4GA1UEAwwHY29ycC1jYTAeFw0yNjEyMjUyMDI5MTZaFw0zNjEyMjIyMDI5
    MTZaMBIxEDAOBgNVBAMMB2NvcnAtY2EwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNC
    AAREEIgzSQRkPL8WNc+nYRO6MOFGIU9gBvzqFXL+nKPBbenkUo2HljXadmS4rhxf
    Qp41BmfuP9tpXDONDYl1fU1Uo1MwUTAdBgNVHQ4EFgQUomoV9EacVs/xCaJORp51
    MH5I4uswHwYDVR0jBBgwFoAUomoV9EacVs/xCaJORp51MH5I4uswDwYDVR0TAQH/
    BAUwAwEB/zAKBggqhkjOPQQDAgNIADBFAiEA6hABF5DsXBgLMOE68cKfz45H4yVe
    tjA7xrDJtQRIRcQCIEwvjsPpim9fecmI6TGg/ujzdKZoqfdrhYVVmweXjkou
    -----END CERTIFICATE-----
login:
  credentialProviderConfig: login/providers.yaml
  credentialProviderBinDir: login
  docker: true
network:
  allowedHosts: [public.test, private.test, mirror.test, upstream.test, "*.corp.test", "*.dkr.ecr.*.amazonaws.com", docker.io, "*.docker.io", registry.access.redhat.com]
  proxyResolves: true
secrets:
  namespaces: [ml, openshift-config]
mutators:
  streamNamespaces: [ml]
