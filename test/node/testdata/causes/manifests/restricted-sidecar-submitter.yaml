# The head is hardened and the submitter beside it is not.
apiVersion: v1
kind: Namespace
metadata: {name: restricted-sidecar-submitter, labels: {pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: restricted-sidecar-submitter}
spec:
  entrypoint: python train.py
  submissionMode: SidecarMode
  rayClusterSpec:
    headGroupSpec:
      template:
        spec:
          containers:
          - name: ray
            image: public.test/open/ray:2.52.0
            imagePullPolicy: Always
            securityContext:
              allowPrivilegeEscalation: false
              capabilities: {drop: [ALL]}
              runAsNonRoot: true
              runAsUser: 1000
              seccompProfile: {type: RuntimeDefault}
