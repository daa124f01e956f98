# Pod Security forbids a folder of the node.
apiVersion: v1
kind: Namespace
metadata: {name: baseline-host-path, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata: {name: train, namespace: baseline-host-path}
spec:
  headGroupSpec:
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
          imagePullPolicy: Always
          volumeMounts: [{name: data, mountPath: /data}]
        volumes: [{name: data, hostPath: {path: /tmp}}]
