# An injected sidecar has a tag that does not exist.
apiVersion: v1
kind: Namespace
metadata: {name: webhook-adds-missing-image}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: webhook-adds-missing-image}
webhooks:
- name: mutate.lab.test
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://127.0.0.1:8443/add-sidecar"}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: webhook-adds-missing-image}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: webhook-adds-missing-image}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
