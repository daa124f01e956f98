# Without autoscaling, nothing reads autoscalerOptions.
apiVersion: v1
kind: Namespace
metadata: {name: autoscaler-secret-unused}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: autoscaler-secret-unused}
spec:
  autoscalerOptions: {env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: hub, key: token}}}]}
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
