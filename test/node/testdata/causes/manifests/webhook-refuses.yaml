# A policy engine refuses the pod, and repeats a variable.
apiVersion: v1
kind: Namespace
metadata: {name: webhook-refuses}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: webhook-refuses}
webhooks:
- name: mutate.lab.test
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://127.0.0.1:8443/refuse"}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: webhook-refuses}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: webhook-refuses}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          env: [{name: TOKEN, value: do-not-repeat}]
