apiVersion: raygate.io/v1
kind: Answers
metadata:
  name: raygate
version: 1
namespace: ml
command: raygate answers samples/ > answers.yaml
answers:
  ml:
    cluster:
      - key: {lookup: cluster, namespace: ml}
        value: {openshift: true}
    finalizerRBAC train:
      - key: {lookup: finalizerRBAC, namespace: ml, resource: rayclusters, name: train}
        value:
          discovery: found
          enforced: "yes"
          operators: [{namespace: ray-system, account: kuberay-operator, allowed: "yes"}]
    pull image-registry.openshift-image-registry.svc:5000/ml/ray:stable:
      - key:
          lookup: pull
          namespace: ml
          account: default
          image: "image-registry.openshift-image-registry.svc:5000/ml/ray:stable"
          headAccounts: &accounts
            codeflare: [train-oauth-proxy-356da472, train-oauth-proxy]
            openshift-ai: [train-oauth-proxy-sa, train-oidc-proxy-sa]
        value: {outcome: works}
    pull ray:stable:
      - key:
          lookup: pull
          namespace: ml
          account: default
          image: "ray:stable"
          headAccounts: *accounts
        value:
          outcome: unauthorized
          stream: {namespace: ml, name: ray, tag: stable, state: present, pullSpec: "rayproject/ray:2.52.0"}
