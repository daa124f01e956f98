apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../enforce
  - progress.yaml
  - rehearsal.yaml
patches:
  - path: installation.yaml
  - target: {kind: Deployment, name: raygate}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --events}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --rehearse}
