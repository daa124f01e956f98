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
        value: {openshift: false}
    finalizerRBAC train:
      - key: {lookup: finalizerRBAC, namespace: ml, resource: rayclusters, name: train}
        value:
          discovery: found
          enforced: "yes"
          operators: [{namespace: ray-system, account: kuberay-operator, allowed: "yes"}]
    pull rayproject/ray:2.52.0:
      - key:
          lookup: pull
          namespace: ml
          account: default
          image: "rayproject/ray:2.52.0"
          headAccounts: &accounts
            codeflare: [train-oauth-proxy-356da472, train-oauth-proxy]
            openshift-ai: [train-oauth-proxy-sa, train-oidc-proxy-sa]
        value: {outcome: works}
    pull rayproject/ray:2.52.O:
      - key:
          lookup: pull
          namespace: ml
          account: default
          image: "rayproject/ray:2.52.O"
          headAccounts: *accounts
        value: {outcome: not-found, nearTags: [2.52.0]}
    rehearsal train:
      - key: {lookup: rehearsal, namespace: ml, resource: rayclusters, name: train, dryRun: true, object: 5aa96b470570}
        value: {state: present}
      - key: {lookup: rehearsal, namespace: ml, resource: rayclusters, name: train, dryRun: true, object: 99f0cce7db02}
        value: {state: present}
