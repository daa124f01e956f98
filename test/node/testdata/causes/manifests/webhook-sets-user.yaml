# A webhook gives the pod a user, as OpenShift does.
apiVersion: v1
kind: Namespace
metadata: {name: webhook-sets-user}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: webhook-sets-user}
webhooks:
- name: mutate.lab.test
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://127.0.0.1:8443/harden"}
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: webhook-sets-user}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: webhook-sets-user}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
        securityContext: {runAsNonRoot: true}
