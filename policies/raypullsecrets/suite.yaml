apiVersion: test.gatekeeper.sh/v1alpha1
kind: Suite
metadata:
  name: ray-pull-secrets
tests:
  - name: ray-pull-secrets
    template: ../../templates/gator/ray-pull-secrets.yaml
    constraint: samples/constraint.yaml
    cases:
      - name: allowed
        object: samples/allowed.yaml
        inventory: [samples/answers.yaml]
        assertions:
          - violations: no
      - name: denied
        object: samples/denied.yaml
        inventory: [samples/answers.yaml]
        assertions:
          - violations: 1
          - message: '^secret-undecodable: Secret "broken"'
      - name: no answers
        object: samples/allowed.yaml
        assertions:
          - message: '^answer-missing: '
