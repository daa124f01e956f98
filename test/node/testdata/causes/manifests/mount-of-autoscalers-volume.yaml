# With autoscaling KubeRay adds the volume for logs.
apiVersion: v1
kind: Namespace
metadata: {name: mount-of-autoscalers-volume}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: mount-of-autoscalers-volume}
spec:
  enableInTreeAutoscaling: true
  autoscalerOptions: {resources: {requests: {cpu: 10m}}}
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
        - name: logs
          image: public.test/open/tools:2.52.0
          imagePullPolicy: Always
          volumeMounts: [{name: ray-logs, mountPath: /logs}]
