# Starts: Kueue has a webhook of the same name as OpenShift AI's KubeRay, and swaps no account.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: kueue-mutating-webhook-configuration}
webhooks:
- name: mraycluster.kb.io
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Ignore
  clientConfig: {service: {name: kueue-webhook-service, namespace: kueue-system, path: /mutate-ray-io-v1-raycluster}}
  rules: [{apiGroups: [ray.io], apiVersions: [v1], operations: [CREATE], resources: [rayclusters]}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: ml}
imagePullSecrets: [{name: regcred}]
---
apiVersion: v1
kind: Secret
metadata: {name: regcred, namespace: ml}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths":{"private.test":{"username":"alice","password":"wonderland"}}}'}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: good, namespace: ml}
spec:
  headGroupSpec:
    template:
      spec:
        containers: [{name: ray, image: "private.test/team/ray:2.52.0"}]
