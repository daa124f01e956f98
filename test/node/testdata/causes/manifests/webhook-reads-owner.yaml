# A webhook fails unless it finds the pod's owner, as Kueue's does.
apiVersion: v1
kind: Namespace
metadata: {name: webhook-reads-owner}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: webhook-reads-owner}
webhooks:
- name: mutate.lab.test
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://127.0.0.1:8443/read-owner"}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: webhook-reads-owner}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: webhook-reads-owner}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
