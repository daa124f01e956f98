# The runtime cannot find a command, which it quotes with a variable filled in.
apiVersion: v1
kind: Namespace
metadata: {name: command-absent}
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: train
  namespace: command-absent
spec:
  headGroupSpec:
    rayStartParams: {}
    template:
      spec:
        containers:
        - name: ray
          image: public.test/open/ray:2.52.0
        - name: tools
          image: public.test/open/tools:2.52.0
          command: ["/opt/$(PART)-repeat"]
          env: [{name: PART, value: do-not}]
