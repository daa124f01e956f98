apiVersion: kubelet.config.k8s.io/v1
kind: CredentialProviderConfig
providers:
- {name: cloud-login, apiVersion: credentialprovider.kubelet.k8s.io/v1, matchImages: ["*.dkr.ecr.*.amazonaws.com"], defaultCacheDuration: 1h}
