# The head is hardened and the autoscaler is not.
apiVersion: v1
kind: Namespace
metadata: {name: restricted-autoscaler, labels: {pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: restricted-autoscaler}
spec:
  enableInTreeAutoscaling: true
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
