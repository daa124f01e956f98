apiVersion: raygate.io/v1
command: raygate answers --assume-complete --config=config.yaml manifests > answers.yaml
kind: Answers
metadata:
  name: raygate
namespace: default
version: 1
answers:
  ml:
    autoscalerRBAC:
    - key:
        lookup: autoscalerRBAC
        namespace: ml
      value:
        account: kuberay-operator
        discovery: found
        lacks:
        - group: ""
          resource: serviceaccounts
          verb: list
        - group: ""
          resource: serviceaccounts
          verb: watch
        - group: ""
          resource: serviceaccounts
          verb: create
        - group: rbac.authorization.k8s.io
          resource: roles
          verb: list
        - group: rbac.authorization.k8s.io
          resource: roles
          verb: watch
        - group: rbac.authorization.k8s.io
          resource: roles
          verb: create
        - group: rbac.authorization.k8s.io
          resource: rolebindings
          verb: list
        - group: rbac.authorization.k8s.io
          resource: rolebindings
          verb: watch
        - group: rbac.authorization.k8s.io
          resource: rolebindings
          verb: create
        - group: ""
          resource: pods/resize
          verb: patch
        namespace: ray-system
    cluster:
    - key:
        lookup: cluster
        namespace: ml
      value:
        openshift: true
    finalizerRBAC:
    - key:
        lookup: finalizerRBAC
        namespace: ml
        resource: rayclusters
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    - key:
        lookup: finalizerRBAC
        namespace: ml
        resource: rayjobs
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    finalizerRBAC autoscaling:
    - key:
        lookup: finalizerRBAC
        name: autoscaling
        namespace: ml
        resource: rayclusters
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    finalizerRBAC finalizers:
    - key:
        lookup: finalizerRBAC
        name: finalizers
        namespace: ml
        resource: rayservices
      value:
        discovery: found
        enforced: "yes"
        operators:
        - account: kuberay-operator
          allowed: "no"
          namespace: ray-system
    finalizerRBAC inner:
    - key:
        lookup: finalizerRBAC
        name: inner
        namespace: ml
        resource: rayclusters
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    finalizerRBAC missing-account:
    - key:
        lookup: finalizerRBAC
        name: missing-account
        namespace: ml
        resource: raycronjobs
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    finalizerRBAC pull-through:
    - key:
        lookup: finalizerRBAC
        name: pull-through
        namespace: ml
        resource: rayclusters
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    finalizerRBAC references:
    - key:
        lookup: finalizerRBAC
        name: references
        namespace: ml
        resource: rayclusters
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    finalizerRBAC rejected:
    - key:
        lookup: finalizerRBAC
        name: rejected
        namespace: ml
        resource: rayjobs
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    finalizerRBAC selector:
    - key:
        lookup: finalizerRBAC
        name: selector
        namespace: ml
        resource: rayjobs
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    finalizerRBAC several-pods:
    - key:
        lookup: finalizerRBAC
        name: several-pods
        namespace: ml
        resource: rayclusters
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    finalizerRBAC stream:
    - key:
        lookup: finalizerRBAC
        name: stream
        namespace: ml
        resource: rayclusters
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    pull private.test/team/ray:2.52.0:
    - key:
        account: autoscaling
        headAccounts:
          codeflare:
          - autoscaling-oauth-proxy-ec59f62a
          - autoscaling-oauth-proxy
          openshift-ai:
          - autoscaling-oauth-proxy-sa
          - autoscaling-oidc-proxy-sa
        image: private.test/team/ray:2.52.0
        lookup: pull
        namespace: ml
        newAccount: true
        otherAccounts:
        - default
      value:
        account:
          name: autoscaling
          state: missing
        host: private.test
        outcome: unauthorized
        repository: private.test/team/ray
        tag: 2.52.0
        wouldWork:
        - account: default
          secret: team
    - key:
        account: default
        headAccounts:
          codeflare:
          - several-pods-oauth-proxy-6867c43a
          - several-pods-oauth-proxy
          openshift-ai:
          - several-pods-oauth-proxy-sa
          - several-pods-oidc-proxy-sa
        image: private.test/team/ray:2.52.0
        lookup: pull
        namespace: ml
        otherAccounts:
        - trainer
        otherSecrets:
        - other
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
        host: private.test
        outcome: works
        platforms:
        - linux/amd64
        repository: private.test/team/ray
        secret: team
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        tag: 2.52.0
        user: root
    - key:
        account: default
        image: private.test/team/ray:2.52.0
        lookup: pull
        namespace: ml
        otherAccounts:
        - trainer
        secrets:
        - other
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        host: private.test
        outcome: unauthorized
        repository: private.test/team/ray
        secrets:
        - hosts:
          - hub.test
          name: other
          state: usable
        tag: 2.52.0
        wouldWork:
        - account: default
          secret: team
    pull public.test/cached/ray:2.52.0:
    - key:
        account: default
        headAccounts:
          codeflare:
          - pull-through-oauth-proxy-b218b990
          - pull-through-oauth-proxy
          openshift-ai:
          - pull-through-oauth-proxy-sa
          - pull-through-oidc-proxy-sa
        image: public.test/cached/ray:2.52.0
        lookup: pull
        namespace: ml
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        host: public.test
        nodeAccess: pull-through
        outcome: not-found
        repository: public.test/cached/ray
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        tag: 2.52.0
        unlisted: true
    pull public.test/open/ray:2.51.0:
    - key:
        account: default
        headAccounts:
          codeflare:
          - inner-oauth-proxy-1a006d22
          - inner-oauth-proxy
          openshift-ai:
          - inner-oauth-proxy-sa
          - inner-oidc-proxy-sa
        image: public.test/open/ray:2.51.0
        lookup: pull
        namespace: ml
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        host: public.test
        nearTags:
        - 2.52.0
        outcome: not-found
        repository: public.test/open/ray
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        tag: 2.51.0
    - key:
        account: trainer
        image: public.test/open/ray:2.51.0
        lookup: pull
        namespace: ml
        otherAccounts:
        - default
        otherSecrets:
        - other
      value:
        account:
          name: trainer
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          - name: gone
            state: missing
          state: present
        host: public.test
        nearTags:
        - 2.52.0
        outcome: not-found
        repository: public.test/open/ray
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        - name: gone
          state: missing
        tag: 2.51.0
    pull public.test/open/ray:2.52.0:
    - key:
        account: default
        headAccounts:
          codeflare:
          - references-oauth-proxy-7ece46aa
          - references-oauth-proxy
          openshift-ai:
          - references-oauth-proxy-sa
          - references-oidc-proxy-sa
        image: public.test/open/ray:2.52.0
        lookup: pull
        namespace: ml
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
        host: public.test
        outcome: works
        platforms:
        - linux/amd64
        repository: public.test/open/ray
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        tag: 2.52.0
        user: root
    - key:
        account: default
        headAccounts:
          codeflare: []
          openshift-ai: []
        image: public.test/open/ray:2.52.0
        lookup: pull
        namespace: ml
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
        host: public.test
        outcome: works
        platforms:
        - linux/amd64
        repository: public.test/open/ray
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        tag: 2.52.0
        user: root
    - key:
        account: default
        image: public.test/open/ray:2.52.0
        lookup: pull
        namespace: ml
        otherAccounts:
        - nightly
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
        host: public.test
        outcome: works
        platforms:
        - linux/amd64
        repository: public.test/open/ray
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        tag: 2.52.0
        user: root
    - key:
        account: default
        image: public.test/open/ray:2.52.0
        lookup: pull
        namespace: ml
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
        host: public.test
        outcome: works
        platforms:
        - linux/amd64
        repository: public.test/open/ray
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        tag: 2.52.0
        user: root
    - key:
        account: nightly
        headAccounts:
          codeflare: []
          openshift-ai: []
        image: public.test/open/ray:2.52.0
        lookup: pull
        namespace: ml
        otherAccounts:
        - default
      value:
        account:
          name: nightly
          state: missing
        digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
        host: public.test
        outcome: works
        platforms:
        - linux/amd64
        repository: public.test/open/ray
        tag: 2.52.0
        user: root
    - key:
        account: default
        architecture: arm64
        image: public.test/open/ray:2.52.0
        lookup: pull
        namespace: ml
        otherAccounts:
        - trainer
        otherSecrets:
        - other
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
        host: public.test
        outcome: works
        platforms:
        - linux/amd64
        repository: public.test/open/ray
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        siblings:
          arm64: 2.52.0-aarch64
        tag: 2.52.0
        user: root
    pull ray-runtime:stable:
    - key:
        account: default
        headAccounts:
          codeflare:
          - stream-oauth-proxy-54e42f2c
          - stream-oauth-proxy
          openshift-ai:
          - stream-oauth-proxy-sa
          - stream-oidc-proxy-sa
        image: ray-runtime:stable
        lookup: pull
        namespace: ml
      value:
        account:
          name: default
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          state: present
        host: docker.io
        outcome: not-found
        repository: docker.io/library/ray-runtime
        secrets:
        - hosts:
          - private.test
          name: team
          state: usable
        short: true
        stream:
          access: allowed
          digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
          identity: system:serviceaccount:ml:default
          name: ray-runtime
          namespace: ml
          pullSpec: public.test/open/ray@sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
          resolved: works
          state: present
          tag: stable
          tagState: present
        tag: stable
        unlisted: true
    rayCluster several-pods:
    - key:
        lookup: rayCluster
        name: several-pods
        namespace: ml
      value:
        image: private.test/team/ray:2.52.0
        pull:
          account:
            name: default
            secrets:
            - hosts:
              - private.test
              name: team
              state: usable
            state: present
          digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
          host: private.test
          outcome: works
          platforms:
          - linux/amd64
          repository: private.test/team/ray
          secret: team
          secrets:
          - hosts:
            - private.test
            name: team
            state: usable
          tag: 2.52.0
          user: root
        state: present
    reference settings:
    - key:
        lookup: reference
        name: settings
        namespace: ml
        resource: configmaps
      value:
        state: missing
    rehearsal autoscaling:
    - key:
        dryRun: true
        lookup: rehearsal
        name: autoscaling
        namespace: ml
        object: 7a0b384cd240
        resource: rayclusters
      value:
        state: present
    rehearsal finalizers:
    - key:
        dryRun: true
        lookup: rehearsal
        name: finalizers
        namespace: ml
        object: bcb793d28cb5
        resource: rayservices
      value:
        state: present
    rehearsal inner:
    - key:
        dryRun: true
        lookup: rehearsal
        name: inner
        namespace: ml
        object: 08aec9d7ad38
        resource: rayclusters
      value:
        state: present
    rehearsal missing-account:
    - key:
        dryRun: true
        lookup: rehearsal
        name: missing-account
        namespace: ml
        object: ac0f42aea020
        resource: raycronjobs
      value:
        state: present
    rehearsal pull-through:
    - key:
        dryRun: true
        lookup: rehearsal
        name: pull-through
        namespace: ml
        object: 1a3f12f462cc
        resource: rayclusters
      value:
        state: present
    rehearsal references:
    - key:
        dryRun: true
        lookup: rehearsal
        name: references
        namespace: ml
        object: c3e8243444db
        resource: rayclusters
      value:
        state: present
    rehearsal rejected:
    - key:
        dryRun: true
        lookup: rehearsal
        name: rejected
        namespace: ml
        object: 3dd5f0d8802b
        resource: rayjobs
      value:
        rejection: 'The RayJob spec is invalid: a RayJob with shutdownAfterJobFinishes
          set to false cannot have TTLSecondsAfterFinished'
        state: present
    rehearsal selector:
    - key:
        dryRun: true
        lookup: rehearsal
        name: selector
        namespace: ml
        object: dc1a696336dd
        resource: rayjobs
      value:
        state: present
    rehearsal several-pods:
    - key:
        dryRun: true
        lookup: rehearsal
        name: several-pods
        namespace: ml
        object: 567314ce00cb
        resource: rayclusters
      value:
        state: present
    rehearsal stream:
    - key:
        dryRun: true
        lookup: rehearsal
        name: stream
        namespace: ml
        object: 9df343a693ec
        resource: rayclusters
      value:
        state: present
  research:
    cluster:
    - key:
        lookup: cluster
        namespace: research
      value:
        openshift: true
    finalizerRBAC configured:
    - key:
        lookup: finalizerRBAC
        name: configured
        namespace: research
        resource: rayclusters
      value:
        discovery: found
        operators:
        - account: kuberay-operator
          allowed: "yes"
          namespace: ray-system
    pull 123456789012.dkr.ecr.eu-west-1.amazonaws.com/team/tools:gone:
    - key:
        account: default
        headAccounts:
          codeflare:
          - configured-oauth-proxy-e1937efa
          - configured-oauth-proxy
          openshift-ai:
          - configured-oauth-proxy-sa
          - configured-oidc-proxy-sa
        image: 123456789012.dkr.ecr.eu-west-1.amazonaws.com/team/tools:gone
        lookup: pull
        namespace: research
        otherSecrets:
        - team
      value:
        account:
          name: default
          state: present
        host: 123456789012.dkr.ecr.eu-west-1.amazonaws.com
        outcome: not-found
        repository: 123456789012.dkr.ecr.eu-west-1.amazonaws.com/team/tools
        tag: gone
    pull eu.corp.test/team/ray:2.52.0:
    - key:
        account: default
        headAccounts:
          codeflare:
          - configured-oauth-proxy-e1937efa
          - configured-oauth-proxy
          openshift-ai:
          - configured-oauth-proxy-sa
          - configured-oidc-proxy-sa
        image: eu.corp.test/team/ray:2.52.0
        lookup: pull
        namespace: research
        otherSecrets:
        - team
      value:
        account:
          name: default
          state: present
        host: eu.corp.test
        nodeAccess: declared
        outcome: unauthorized
        repository: eu.corp.test/team/ray
        tag: 2.52.0
    pull hub.test/open/ray:2.52.0:
    - key:
        account: default
        headAccounts:
          codeflare:
          - configured-oauth-proxy-e1937efa
          - configured-oauth-proxy
          openshift-ai:
          - configured-oauth-proxy-sa
          - configured-oidc-proxy-sa
        image: hub.test/open/ray:2.52.0
        lookup: pull
        namespace: research
        otherSecrets:
        - team
      value:
        account:
          name: default
          state: present
        detail: hub.test is not in network.allowedHosts
        host: hub.test
        outcome: unknown
        repository: hub.test/open/ray
        tag: 2.52.0
    pull private.test/team/ray:2.52.0:
    - key:
        account: default
        image: private.test/team/ray:2.52.0
        lookup: pull
        namespace: research
        secrets:
        - team
      value:
        account:
          name: default
          state: present
        detail: 'private.test wants a login, and Secret "team" could not be read:
          raygate is not set to read this namespace''s Secrets'
        host: private.test
        outcome: unknown
        repository: private.test/team/ray
        secrets:
        - detail: raygate is not set to read this namespace's Secrets
          name: team
          state: unknown
        tag: 2.52.0
    pull upstream.test/open/ray:2.52.0:
    - key:
        account: default
        headAccounts:
          codeflare:
          - configured-oauth-proxy-e1937efa
          - configured-oauth-proxy
          openshift-ai:
          - configured-oauth-proxy-sa
          - configured-oidc-proxy-sa
        image: upstream.test/open/ray:2.52.0
        lookup: pull
        namespace: research
        otherSecrets:
        - team
      value:
        account:
          name: default
          state: present
        digest: sha256:3f93b88e0e84adb4e61d1286c1e197e694dd0a8c95dfbe448b92756942dec669
        host: upstream.test
        mirrored: true
        outcome: works
        platforms:
        - linux/amd64
        repository: upstream.test/open/ray
        tag: 2.52.0
        user: root
    rehearsal configured:
    - key:
        dryRun: true
        lookup: rehearsal
        name: configured
        namespace: research
        object: a16b6554bbdb
        resource: rayclusters
      value:
        state: present
