# The submitter has a hardened template, and the init container copies the context of its worker.
apiVersion: v1
kind: Namespace
metadata: {name: restricted-own-submitter, labels: {pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: ray.io/v1
kind: RayJob
metadata: {name: train, namespace: restricted-own-submitter}
spec:
  entrypoint: python train.py
  submitterPodTemplate:
    spec:
      containers:
      - name: submit
        image: public.test/open/ray:2.52.0
        imagePullPolicy: Always
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {drop: [ALL]}
          runAsNonRoot: true
          runAsUser: 1000
          seccompProfile: {type: RuntimeDefault}
      restartPolicy: Never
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
    workerGroupSpecs:
    - groupName: workers
      replicas: 1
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
