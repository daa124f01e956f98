# Only autoscalerOptions refers to the Secret.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-secret-absent}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-secret-absent}
spec:
  enableInTreeAutoscaling: true
  autoscalerOptions: {env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: hub, key: token}}}]}
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
