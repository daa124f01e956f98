# The mounted volume comes from a webhook.
apiVersion: v1
kind: Namespace
metadata: {name: webhook-adds-volume}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: webhook-adds-volume}
webhooks:
- name: mutate.lab.test
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://127.0.0.1:8443/add-volume"}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: webhook-adds-volume}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: webhook-adds-volume}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          volumeMounts: [{name: data, mountPath: /data}]
