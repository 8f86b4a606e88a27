---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: accessentries.eks.services.k8s.aws
spec:
  group: eks.services.k8s.aws
  names:
    categories:
    - kedge
    kind: AccessEntry
    listKind: AccessEntryList
    plural: accessentries
    singular: accessentry
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: CLUSTER
      type: string
    - jsonPath: .spec.type
      name: TYPE
      type: string
    - jsonPath: .spec.username
      name: USERNAME
      type: string
    - jsonPath: .spec.principalARN
      name: PRINCIPALARN
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Lets an IAM role or user into a cluster.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Lets an IAM role or user into a cluster.
            properties:
              accessPolicies:
                description: What EKS itself allows it to do in the cluster.
                items:
                  description: One of EKS's sets of Kubernetes permissions, and where it holds.
                  properties:
                    accessScope:
                      description: Where it holds.
                      properties:
                        namespaces:
                          description: The namespaces, if `type` is `namespace`. A name may end in `*`.
                          items:
                            type: string
                          type: array
                        type:
                          description: "`cluster` or `namespace`."
                          type: string
                      type: object
                    policyARN:
                      description: The access policy's ARN.
                      type: string
                  type: object
                type: array
              clusterName:
                description: The cluster's name in EKS.
                type: string
              clusterRef:
                description: The Cluster object, instead of `clusterName`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              kubernetesGroups:
                description: The groups that it has in the cluster's RBAC.
                items:
                  type: string
                type: array
              principalARN:
                description: The ARN of the role or user, with its path.
                type: string
              tags:
                additionalProperties:
                  type: string
                description: Tags on the entry.
                type: object
              type:
                description: "`STANDARD`, or a type for nodes such as `EC2_LINUX`."
                type: string
              username:
                description: Its name in the cluster; if unset, EKS derives one from the ARN.
                type: string
            required:
            - principalARN
            type: object
          status:
            description: What EKS reports about an access entry.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createdAt:
                description: When the entry was created.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              modifiedAt:
                description: When it last changed.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: addons.eks.services.k8s.aws
spec:
  group: eks.services.k8s.aws
  names:
    categories:
    - kedge
    kind: Addon
    listKind: AddonList
    plural: addons
    singular: addon
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: CLUSTER
      type: string
    - jsonPath: .spec.addonVersion
      name: ADDONVERSION
      type: string
    - jsonPath: .spec.resolveConflicts
      name: RESOLVECONFLICTS
      priority: 1
      type: string
    - jsonPath: .status.status
      name: STATUS
      type: string
    - jsonPath: .spec.serviceAccountRoleARN
      name: SERVICEACCOUNTROLEARN
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Software that EKS installs in a cluster and keeps running.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Software that EKS installs in a cluster and keeps running.
            properties:
              addonVersion:
                description: The version to run; if unset, EKS picks one at creation.
                type: string
              clientRequestToken:
                description: An idempotency token for the create call.
                type: string
              clusterName:
                description: The cluster's name in EKS.
                type: string
              clusterRef:
                description: The Cluster object, instead of `clusterName`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              configurationValues:
                description: The add-on's own settings, as JSON or YAML text.
                type: string
              name:
                description: The add-on's name in the EKS catalogue, such as `vpc-cni`.
                type: string
              podIdentityAssociations:
                description: Roles for the add-on's service accounts, through EKS Pod Identity.
                items:
                  description: Gives one of an add-on's service accounts a role.
                  properties:
                    roleARN:
                      description: The role's ARN.
                      type: string
                    roleRef:
                      description: The Role object, instead of `roleARN`.
                      properties:
                        from:
                          description: The object that provides the value.
                          properties:
                            name:
                              description: The object's `metadata.name`.
                              type: string
                            namespace:
                              description: The object's namespace, if it is not that of the referring object.
                              type: string
                          type: object
                      type: object
                    serviceAccount:
                      description: The service account's name.
                      type: string
                  type: object
                type: array
              resolveConflicts:
                description: "What to do about settings changed in the cluster: `OVERWRITE`, `PRESERVE` or `NONE`."
                type: string
              serviceAccountRoleARN:
                description: The role for the add-on's service account, through the cluster's OIDC provider.
                type: string
              serviceAccountRoleRef:
                description: The Role object, instead of `serviceAccountRoleARN`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              tags:
                additionalProperties:
                  type: string
                description: Tags on the add-on.
                type: object
            required:
            - name
            type: object
          status:
            description: What EKS reports about an add-on.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createdAt:
                description: When the add-on was created.
                type: string
              health:
                description: What EKS finds wrong with it.
                properties:
                  issues:
                    description: The open issues; none when it is healthy.
                    items:
                      description: One thing that EKS finds wrong.
                      properties:
                        code:
                          description: EKS's name for this kind of issue.
                          type: string
                        message:
                          description: EKS's description of it.
                          type: string
                        resourceIDs:
                          description: The AWS resources concerned.
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              marketplaceInformation:
                description: Its listing, if it comes from AWS Marketplace.
                properties:
                  productID:
                    description: The listing's ID.
                    type: string
                  productURL:
                    description: The listing's web page.
                    type: string
                type: object
              modifiedAt:
                description: When it last changed.
                type: string
              owner:
                description: Who owns the software.
                type: string
              publisher:
                description: Who publishes the software.
                type: string
              status:
                description: Its state in EKS, such as `ACTIVE`.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsclustercontrolleridentities.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSClusterControllerIdentity
    listKind: AWSClusterControllerIdentityList
    plural: awsclustercontrolleridentities
    shortNames:
    - awsci
    singular: awsclustercontrolleridentity
  scope: Cluster
  versions:
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: The controller's own credentials. There is only one, named `default`.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The controller's own credentials. There is only one, named `default`.
            properties:
              allowedNamespaces:
                description: "Whose clusters may use it: nobody's if unset, and everybody's if empty."
                properties:
                  list:
                    description: Namespaces, by name.
                    items:
                      type: string
                    type: array
                  selector:
                    description: Namespaces, by their labels. An empty selector picks none.
                    properties:
                      matchExpressions:
                        description: Requirements with an operator.
                        items:
                          description: A requirement on one label.
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                              type: string
                            values:
                              description: The values, for `In` and `NotIn`.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that must have exactly these values.
                        type: object
                    type: object
                type: object
            type: object
          status:
            description: Where an identity stands. It holds only Kedge's summary.
            properties:
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsclusterroleidentities.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSClusterRoleIdentity
    listKind: AWSClusterRoleIdentityList
    plural: awsclusterroleidentities
    shortNames:
    - awsri
    singular: awsclusterroleidentity
  scope: Cluster
  versions:
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: The credentials of a role, which is assumed with those of another identity.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The credentials of a role, which is assumed with those of another identity.
            properties:
              allowedNamespaces:
                description: "Whose clusters may use it: nobody's if unset, and everybody's if empty."
                properties:
                  list:
                    description: Namespaces, by name.
                    items:
                      type: string
                    type: array
                  selector:
                    description: Namespaces, by their labels. An empty selector picks none.
                    properties:
                      matchExpressions:
                        description: Requirements with an operator.
                        items:
                          description: A requirement on one label.
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                              type: string
                            values:
                              description: The values, for `In` and `NotIn`.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that must have exactly these values.
                        type: object
                    type: object
                type: object
              durationSeconds:
                description: How long a session lasts, from 900 to 43200.
                format: int32
                type: integer
              externalID:
                description: The external ID that the role's trust policy asks for.
                type: string
              inlinePolicy:
                description: A policy, as JSON, that narrows the session.
                type: string
              policyARNs:
                description: Managed policies that narrow the session.
                items:
                  type: string
                type: array
              roleARN:
                description: The role.
                type: string
              sessionName:
                description: The session's name, as CloudTrail shows it.
                type: string
              sourceIdentityRef:
                description: The identity that assumes the role.
                properties:
                  kind:
                    description: "`AWSClusterControllerIdentity`, `AWSClusterRoleIdentity` or `AWSClusterStaticIdentity`."
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                required:
                - kind
                - name
                type: object
            required:
            - roleARN
            type: object
          status:
            description: Where an identity stands. It holds only Kedge's summary.
            properties:
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsclusterstaticidentities.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSClusterStaticIdentity
    listKind: AWSClusterStaticIdentityList
    plural: awsclusterstaticidentities
    shortNames:
    - awssi
    singular: awsclusterstaticidentity
  scope: Cluster
  versions:
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: An access key in a Secret.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: An access key in a Secret.
            properties:
              allowedNamespaces:
                description: "Whose clusters may use it: nobody's if unset, and everybody's if empty."
                properties:
                  list:
                    description: Namespaces, by name.
                    items:
                      type: string
                    type: array
                  selector:
                    description: Namespaces, by their labels. An empty selector picks none.
                    properties:
                      matchExpressions:
                        description: Requirements with an operator.
                        items:
                          description: A requirement on one label.
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                              type: string
                            values:
                              description: The values, for `In` and `NotIn`.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that must have exactly these values.
                        type: object
                    type: object
                type: object
              secretRef:
                description: |-
                  The Secret in the controller's namespace, with the keys `AccessKeyID`, `SecretAccessKey`
                  and perhaps `SessionToken`.
                type: string
            required:
            - secretRef
            type: object
          status:
            description: Where an identity stands. It holds only Kedge's summary.
            properties:
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsfargateprofiles.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSFargateProfile
    listKind: AWSFargateProfileList
    plural: awsfargateprofiles
    shortNames:
    - awsfp
    singular: awsfargateprofile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .spec.profileName
      name: ProfileName
      type: string
    - jsonPath: .status.failureReason
      name: FailureReason
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Says which of a cluster's pods run on Fargate. Only its tags can change.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Says which of a cluster's pods run on Fargate. Only its tags can change.
            properties:
              additionalTags:
                additionalProperties:
                  type: string
                description: Tags on the profile and its role.
                type: object
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              profileName:
                description: The profile's name in EKS; `<namespace>_<name>` if unset.
                type: string
              roleName:
                description: The role with which Fargate joins the cluster; if unset, Kedge makes one.
                type: string
              rolePath:
                description: The path of a role that Kedge makes.
                type: string
              rolePermissionsBoundary:
                description: The ARN of the permissions boundary of a role that Kedge makes.
                type: string
              selectors:
                description: A pod runs on Fargate if it matches one of these. There may be five.
                items:
                  description: Picks pods.
                  properties:
                    labels:
                      additionalProperties:
                        type: string
                      description: Labels, all of which a pod must have.
                      type: object
                    namespace:
                      description: The pod's namespace, in which `*` and `?` are wildcards.
                      type: string
                  type: object
                type: array
              subnetIDs:
                description: The subnets that pods run in; if unset, the cluster's private ones.
                items:
                  type: string
                type: array
            required:
            - clusterName
            type: object
          status:
            description: Where a Fargate profile stands.
            properties:
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              ready:
                description: Whether the profile is active.
                type: boolean
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsmachinepools.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSMachinePool
    listKind: AWSMachinePoolList
    plural: awsmachinepools
    shortNames:
    - awsmp
    singular: awsmachinepool
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .status.replicas
      name: Replicas
      type: integer
    - jsonPath: .spec.minSize
      name: MinSize
      type: integer
    - jsonPath: .spec.maxSize
      name: MaxSize
      type: integer
    - jsonPath: .status.launchTemplateID
      name: LaunchTemplate ID
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: An Auto Scaling group. Its MachinePool gives the cluster, size and version.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: An Auto Scaling group. Its MachinePool gives the cluster, size and version.
            properties:
              additionalTags:
                additionalProperties:
                  type: string
                description: Tags on everything that is made for the pool.
                type: object
              availabilityZoneSubnetType:
                description: "Which subnets of those zones are used: `public`, `private` or `all`."
                type: string
              availabilityZones:
                description: The zones that nodes run in.
                items:
                  type: string
                type: array
              awsLaunchTemplate:
                description: How its instances are launched.
                properties:
                  additionalSecurityGroups:
                    description: Further security groups.
                    items:
                      description: Picks AWS resources, by ID or by filters.
                      properties:
                        filters:
                          description: Filters of EC2's describe calls, all of which must match.
                          items:
                            description: A filter of EC2's describe calls.
                            properties:
                              name:
                                description: Its name, such as `tag:team`.
                                type: string
                              values:
                                description: The values, one of which must match.
                                items:
                                  type: string
                                type: array
                            required:
                            - name
                            - values
                            type: object
                          type: array
                        id:
                          description: The ID, instead of `filters`.
                          type: string
                      type: object
                    type: array
                  ami:
                    description: The image.
                    properties:
                      eksLookupType:
                        description: |-
                          Which of EKS's images: `AmazonLinux`, `AmazonLinuxGPU`, `AmazonLinux2023` or
                          `AmazonLinux2023GPU`.
                        type: string
                      id:
                        description: The ID of an image, instead of looking one up.
                        type: string
                    type: object
                  capacityReservationId:
                    description: The capacity reservation to launch into.
                    type: string
                  capacityReservationPreference:
                    description: "`Open`, `None` or `CapacityReservationsOnly`."
                    type: string
                  enclaveOptions:
                    description: Nitro Enclaves.
                    properties:
                      enabled:
                        description: Whether instances can run them.
                        type: boolean
                    type: object
                  iamInstanceProfile:
                    description: The instance profile. A managed node group takes none.
                    type: string
                  imageLookupBaseOS:
                    description: The operating system in `imageLookupFormat`.
                    type: string
                  imageLookupFormat:
                    description: The pattern of the image's name, with `{{.BaseOS}}` and `{{.K8sVersion}}`.
                    type: string
                  imageLookupOrg:
                    description: The account that owns the image.
                    type: string
                  instanceMetadataOptions:
                    description: The instance metadata service.
                    properties:
                      httpEndpoint:
                        description: "`enabled`, the default, or `disabled`."
                        type: string
                      httpProtocolIpv6:
                        description: "Whether it answers over IPv6: `enabled`, or `disabled`, the default."
                        type: string
                      httpPutResponseHopLimit:
                        description: How many hops a token travels, from 1, the default, to 64.
                        format: int32
                        type: integer
                      httpTokens:
                        description: Whether a token is `optional`, the default, or `required`.
                        type: string
                      instanceMetadataTags:
                        description: "Whether it shows the instance's tags: `enabled`, or `disabled`, the default."
                        type: string
                    type: object
                  instanceType:
                    description: The instance type.
                    type: string
                  marketType:
                    description: "`OnDemand`, `Spot` or `CapacityBlock`."
                    type: string
                  name:
                    description: The template's name.
                    type: string
                  nonRootVolumes:
                    description: Further volumes.
                    items:
                      description: An EBS volume.
                      properties:
                        deviceName:
                          description: The device, such as `/dev/sdb`. A root volume has that of its image.
                          type: string
                        encrypted:
                          description: Whether it is encrypted.
                          type: boolean
                        encryptionKey:
                          description: The ID or ARN of the KMS key; the account's default if unset.
                          type: string
                        iops:
                          description: Its operations a second, for the types that take a number.
                          format: int32
                          type: integer
                        size:
                          description: Its size in GiB, at least 8.
                          format: int32
                          type: integer
                        throughput:
                          description: Its MiB a second, for `gp3`.
                          format: int32
                          type: integer
                        type:
                          description: Its type, such as `gp3`.
                          type: string
                      required:
                      - size
                      type: object
                    type: array
                  privateDnsName:
                    description: The instances' host names.
                    properties:
                      enableResourceNameDnsAAAARecord:
                        description: Whether the name has an AAAA record.
                        type: boolean
                      enableResourceNameDnsARecord:
                        description: Whether the name has an A record.
                        type: boolean
                      hostnameType:
                        description: "`ip-name` or `resource-name`."
                        type: string
                    type: object
                  rootVolume:
                    description: The root volume.
                    properties:
                      deviceName:
                        description: The device, such as `/dev/sdb`. A root volume has that of its image.
                        type: string
                      encrypted:
                        description: Whether it is encrypted.
                        type: boolean
                      encryptionKey:
                        description: The ID or ARN of the KMS key; the account's default if unset.
                        type: string
                      iops:
                        description: Its operations a second, for the types that take a number.
                        format: int32
                        type: integer
                      size:
                        description: Its size in GiB, at least 8.
                        format: int32
                        type: integer
                      throughput:
                        description: Its MiB a second, for `gp3`.
                        format: int32
                        type: integer
                      type:
                        description: Its type, such as `gp3`.
                        type: string
                    required:
                    - size
                    type: object
                  spotMarketOptions:
                    description: If present, even when empty, the instances are spot instances.
                    properties:
                      maxPrice:
                        description: The most to pay for an hour; the on-demand price if unset.
                        type: string
                    type: object
                  sshKeyName:
                    description: The EC2 key pair. Empty means no key.
                    type: string
                  versionNumber:
                    description: The template's version.
                    format: int64
                    type: integer
                type: object
              capacityRebalance:
                description: Whether spot instances are replaced as soon as they are at risk.
                type: boolean
              defaultCoolDown:
                description: The pause between scaling activities; `5m` if unset.
                type: string
              defaultInstanceWarmup:
                description: How long a new instance takes to settle; `5m` if unset.
                type: string
              ignition:
                description: User data in Ignition's format. Kedge refuses it.
                properties:
                  proxy:
                    properties:
                      httpProxy:
                        type: string
                      httpsProxy:
                        type: string
                      noProxy:
                        items:
                          type: string
                        type: array
                    type: object
                  storageType:
                    type: string
                  tls:
                    properties:
                      certificateAuthorities:
                        items:
                          type: string
                        type: array
                    type: object
                  version:
                    type: string
                type: object
              lifecycleHooks:
                description: Hooks on the group.
                items:
                  description: Holds an instance as it starts or ends.
                  properties:
                    defaultResult:
                      description: "What happens when the time is up: `CONTINUE` or `ABANDON`."
                      type: string
                    heartbeatTimeout:
                      description: How long the instance is held, such as `10m`.
                      type: string
                    lifecycleTransition:
                      description: "`autoscaling:EC2_INSTANCE_LAUNCHING` or `autoscaling:EC2_INSTANCE_TERMINATING`."
                      type: string
                    name:
                      description: The hook's name.
                      type: string
                    notificationMetadata:
                      description: Text that goes with each notification.
                      type: string
                    notificationTargetARN:
                      description: The queue or topic that is notified.
                      type: string
                    roleARN:
                      description: The role that may notify it.
                      type: string
                  required:
                  - lifecycleTransition
                  - name
                  type: object
                type: array
              maxSize:
                description: The most instances; 1 if unset.
                format: int32
                type: integer
              minSize:
                description: The fewest instances; 1 if unset.
                format: int32
                type: integer
              mixedInstancesPolicy:
                description: A mix of instance types, and of spot and on-demand instances.
                properties:
                  instancesDistribution:
                    description: The shares of spot and on-demand instances.
                    properties:
                      onDemandAllocationStrategy:
                        description: "`prioritized`, the default, or `lowest-price`."
                        type: string
                      onDemandBaseCapacity:
                        description: How many of the first instances are on-demand; 0 if unset.
                        format: int32
                        type: integer
                      onDemandPercentageAboveBaseCapacity:
                        description: The percentage of the rest that is on-demand; 100 if unset.
                        format: int32
                        type: integer
                      spotAllocationStrategy:
                        description: |-
                          `lowest-price`, the default, `capacity-optimized`, `capacity-optimized-prioritized` or
                          `price-capacity-optimized`.
                        type: string
                    type: object
                  overrides:
                    description: The instance types, in place of the launch template's.
                    items:
                      description: One of a group's instance types.
                      properties:
                        instanceType:
                          description: The type.
                          type: string
                      required:
                      - instanceType
                      type: object
                    type: array
                type: object
              providerID:
                description: The group's ARN. Kedge fills it.
                type: string
              providerIDList:
                description: The provider's IDs of the nodes. Kedge fills it.
                items:
                  type: string
                type: array
              refreshPreferences:
                description: How instances are replaced after a change.
                properties:
                  disable:
                    description: Whether they are left as they are.
                    type: boolean
                  instanceWarmup:
                    description: How many seconds a new instance takes to settle.
                    format: int32
                    type: integer
                  maxHealthyPercentage:
                    description: The largest that the group gets meanwhile, from 100 to 200 percent.
                    format: int32
                    type: integer
                  minHealthyPercentage:
                    description: >-
                      The least of the group that stays in service, up to 100 percent; all of it if
                      unset.
                    format: int32
                    type: integer
                  strategy:
                    description: "`Rolling`, the default."
                    type: string
                type: object
              subnets:
                description: The subnets that nodes run in.
                items:
                  description: Picks AWS resources, by ID or by filters.
                  properties:
                    filters:
                      description: Filters of EC2's describe calls, all of which must match.
                      items:
                        description: A filter of EC2's describe calls.
                        properties:
                          name:
                            description: Its name, such as `tag:team`.
                            type: string
                          values:
                            description: The values, one of which must match.
                            items:
                              type: string
                            type: array
                        required:
                        - name
                        - values
                        type: object
                      type: array
                    id:
                      description: The ID, instead of `filters`.
                      type: string
                  type: object
                type: array
              suspendProcesses:
                description: What the group must not do by itself.
                properties:
                  all:
                    description: Whether every process is suspended, but for those set to false in `processes`.
                    type: boolean
                  processes:
                    description: Single processes.
                    properties:
                      addToLoadBalancer:
                        description: Adding instances to load balancers.
                        type: boolean
                      alarmNotification:
                        description: Scaling on alarms.
                        type: boolean
                      azRebalance:
                        description: Evening out the zones.
                        type: boolean
                      healthCheck:
                        description: Checking the health of instances.
                        type: boolean
                      instanceRefresh:
                        description: Replacing instances after a change.
                        type: boolean
                      launch:
                        description: Launching instances.
                        type: boolean
                      replaceUnhealthy:
                        description: Replacing unhealthy instances.
                        type: boolean
                      scheduledActions:
                        description: Scaling on a schedule.
                        type: boolean
                      terminate:
                        description: Terminating instances.
                        type: boolean
                    type: object
                type: object
            required:
            - awsLaunchTemplate
            type: object
          status:
            description: Where an Auto Scaling group stands.
            properties:
              asgStatus:
                description: What Auto Scaling says while it deletes the group.
                type: string
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              infrastructureMachineKind:
                description: The kind of the objects that stand for its instances, if there are any.
                type: string
              instances:
                description: Its instances.
                items:
                  description: An instance of a group.
                  properties:
                    instanceID:
                      description: Its ID.
                      type: string
                    version:
                      description: The version of its kubelet.
                      type: string
                  type: object
                type: array
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              launchTemplateID:
                description: The ID of its launch template.
                type: string
              launchTemplateVersion:
                description: The latest version of its launch template.
                type: string
              ready:
                description: Whether the group has all its nodes, and they are ready.
                type: boolean
              replicas:
                description: How many instances there are.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsmachines.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSMachine
    listKind: AWSMachineList
    plural: awsmachines
    shortNames:
    - awsm
    singular: awsmachine
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.instanceState
      name: State
      type: string
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .spec.providerID
      name: InstanceID
      type: string
    - jsonPath: .metadata.ownerReferences[?(@.kind=="Machine")].name
      name: Machine
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: The EC2 instance of a Machine.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: The EC2 instance of a Machine.
            properties:
              additionalSecurityGroups:
                description: Further security groups.
                items:
                  description: Picks AWS resources, by ID or by filters.
                  properties:
                    filters:
                      description: Filters of EC2's describe calls, all of which must match.
                      items:
                        description: A filter of EC2's describe calls.
                        properties:
                          name:
                            description: Its name, such as `tag:team`.
                            type: string
                          values:
                            description: The values, one of which must match.
                            items:
                              type: string
                            type: array
                        required:
                        - name
                        - values
                        type: object
                      type: array
                    id:
                      description: The ID, instead of `filters`.
                      type: string
                  type: object
                type: array
              additionalTags:
                additionalProperties:
                  type: string
                description: Tags on the instance, besides those of its control plane.
                type: object
              ami:
                description: The image; EKS's for the Machine's version if unset.
                properties:
                  eksLookupType:
                    description: |-
                      Which of EKS's images: `AmazonLinux`, `AmazonLinuxGPU`, `AmazonLinux2023` or
                      `AmazonLinux2023GPU`.
                    type: string
                  id:
                    description: The ID of an image, instead of looking one up.
                    type: string
                type: object
              assignPrimaryIPv6:
                description: "Whether its first IPv6 address never changes: `enabled` or `disabled`."
                type: string
              capacityReservationId:
                description: The capacity reservation to launch into.
                type: string
              capacityReservationPreference:
                description: "`Open`, `None` or `CapacityReservationsOnly`."
                type: string
              cloudInit:
                description: How user data reaches cloud-init.
                properties:
                  insecureSkipSecretsManager:
                    description: Whether it is given to EC2 as it is, and not through a secret.
                    type: boolean
                  secretCount:
                    description: How many secrets hold it.
                    format: int32
                    type: integer
                  secretPrefix:
                    description: How the names of those secrets begin.
                    type: string
                  secureSecretsBackend:
                    description: "`secrets-manager` or `ssm-parameter-store`."
                    type: string
                type: object
              cpuOptions:
                description: Features of the processor.
                properties:
                  confidentialCompute:
                    description: "`Disabled` or `AMDEncryptedVirtualizationNestedPaging`."
                    type: string
                  nestedVirtualization:
                    description: "`enabled` or `disabled`."
                    type: string
                type: object
              dynamicHostAllocation:
                description: If present, a dedicated host is allocated for it.
                properties:
                  tags:
                    additionalProperties:
                      type: string
                    description: Tags on the host.
                    type: object
                type: object
              elasticIpPool:
                description: Where its public address comes from.
                properties:
                  publicIpv4Pool:
                    description: The pool's ID.
                    type: string
                  publicIpv4PoolFallbackOrder:
                    description: "What is used when it is exhausted: `amazon-pool` or `none`."
                    type: string
                type: object
              hostAffinity:
                description: "`host` to restart on the same dedicated host, or `default`."
                type: string
              hostID:
                description: The dedicated host that it runs on.
                type: string
              iamInstanceProfile:
                description: The instance profile.
                type: string
              ignition:
                description: User data in Ignition's format. Kedge refuses it.
                properties:
                  proxy:
                    properties:
                      httpProxy:
                        type: string
                      httpsProxy:
                        type: string
                      noProxy:
                        items:
                          type: string
                        type: array
                    type: object
                  storageType:
                    type: string
                  tls:
                    properties:
                      certificateAuthorities:
                        items:
                          type: string
                        type: array
                    type: object
                  version:
                    type: string
                type: object
              imageLookupBaseOS:
                description: The operating system in `imageLookupFormat`.
                type: string
              imageLookupFormat:
                description: The pattern of the image's name, with `{{.BaseOS}}` and `{{.K8sVersion}}`.
                type: string
              imageLookupOrg:
                description: The account that owns the image.
                type: string
              instanceID:
                description: The instance's ID. Kedge fills it.
                type: string
              instanceMetadataOptions:
                description: The instance metadata service.
                properties:
                  httpEndpoint:
                    description: "`enabled`, the default, or `disabled`."
                    type: string
                  httpProtocolIpv6:
                    description: "Whether it answers over IPv6: `enabled`, or `disabled`, the default."
                    type: string
                  httpPutResponseHopLimit:
                    description: How many hops a token travels, from 1, the default, to 64.
                    format: int32
                    type: integer
                  httpTokens:
                    description: Whether a token is `optional`, the default, or `required`.
                    type: string
                  instanceMetadataTags:
                    description: "Whether it shows the instance's tags: `enabled`, or `disabled`, the default."
                    type: string
                type: object
              instanceType:
                description: The instance type.
                type: string
              marketType:
                description: "`OnDemand`, `Spot` or `CapacityBlock`."
                type: string
              networkInterfaceType:
                description: "`interface`, the default, or `efa`."
                type: string
              networkInterfaces:
                description: The IDs of up to two network interfaces to attach, instead of a new one.
                items:
                  type: string
                type: array
              nonRootVolumes:
                description: Further volumes.
                items:
                  description: An EBS volume.
                  properties:
                    deviceName:
                      description: The device, such as `/dev/sdb`. A root volume has that of its image.
                      type: string
                    encrypted:
                      description: Whether it is encrypted.
                      type: boolean
                    encryptionKey:
                      description: The ID or ARN of the KMS key; the account's default if unset.
                      type: string
                    iops:
                      description: Its operations a second, for the types that take a number.
                      format: int32
                      type: integer
                    size:
                      description: Its size in GiB, at least 8.
                      format: int32
                      type: integer
                    throughput:
                      description: Its MiB a second, for `gp3`.
                      format: int32
                      type: integer
                    type:
                      description: Its type, such as `gp3`.
                      type: string
                  required:
                  - size
                  type: object
                type: array
              placementGroupName:
                description: The placement group.
                type: string
              placementGroupPartition:
                description: The partition of the placement group, from 1 to 7.
                format: int32
                type: integer
              privateDnsName:
                description: Its host name.
                properties:
                  enableResourceNameDnsAAAARecord:
                    description: Whether the name has an AAAA record.
                    type: boolean
                  enableResourceNameDnsARecord:
                    description: Whether the name has an A record.
                    type: boolean
                  hostnameType:
                    description: "`ip-name` or `resource-name`."
                    type: string
                type: object
              providerID:
                description: The ID that its Node has for it. Kedge fills it.
                type: string
              publicIP:
                description: Whether it has a public address; as its subnet says if unset.
                type: boolean
              rootVolume:
                description: The root volume.
                properties:
                  deviceName:
                    description: The device, such as `/dev/sdb`. A root volume has that of its image.
                    type: string
                  encrypted:
                    description: Whether it is encrypted.
                    type: boolean
                  encryptionKey:
                    description: The ID or ARN of the KMS key; the account's default if unset.
                    type: string
                  iops:
                    description: Its operations a second, for the types that take a number.
                    format: int32
                    type: integer
                  size:
                    description: Its size in GiB, at least 8.
                    format: int32
                    type: integer
                  throughput:
                    description: Its MiB a second, for `gp3`.
                    format: int32
                    type: integer
                  type:
                    description: Its type, such as `gp3`.
                    type: string
                required:
                - size
                type: object
              securityGroupOverrides:
                additionalProperties:
                  type: string
                description: Security groups to use in place of the cluster's, by role.
                type: object
              spotMarketOptions:
                description: If present, even when empty, it is a spot instance.
                properties:
                  maxPrice:
                    description: The most to pay for an hour; the on-demand price if unset.
                    type: string
                type: object
              sshKeyName:
                description: The EC2 key pair; the control plane's if unset. Empty means no key.
                type: string
              subnet:
                description: The subnet; one of the cluster's if unset.
                properties:
                  filters:
                    description: Filters of EC2's describe calls, all of which must match.
                    items:
                      description: A filter of EC2's describe calls.
                      properties:
                        name:
                          description: Its name, such as `tag:team`.
                          type: string
                        values:
                          description: The values, one of which must match.
                          items:
                            type: string
                          type: array
                      required:
                      - name
                      - values
                      type: object
                    type: array
                  id:
                    description: The ID, instead of `filters`.
                    type: string
                type: object
              tenancy:
                description: "`default`, `dedicated` or `host`."
                type: string
              uncompressedUserData:
                description: Whether user data is sent without compression.
                type: boolean
            required:
            - instanceType
            type: object
          status:
            description: Where an instance stands.
            properties:
              addresses:
                description: Its addresses.
                items:
                  description: An address of a machine.
                  properties:
                    address:
                      description: The address or name.
                      type: string
                    type:
                      description: "`Hostname`, `InternalIP`, `ExternalIP`, `InternalDNS` or `ExternalDNS`."
                      type: string
                  type: object
                type: array
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              dedicatedHost:
                description: The dedicated host that was allocated for it.
                properties:
                  id:
                    description: Its ID.
                    type: string
                type: object
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              instanceState:
                description: Its state in EC2, such as `running`.
                type: string
              interruptible:
                description: Whether EC2 may take it back, as it may a spot instance.
                type: boolean
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              ready:
                description: Whether it runs.
                type: boolean
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsmachinetemplates.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSMachineTemplate
    listKind: AWSMachineTemplateList
    plural: awsmachinetemplates
    shortNames:
    - awsmt
    singular: awsmachinetemplate
  scope: Namespaced
  versions:
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: What the AWSMachines of a MachineDeployment or MachineSet are copied from.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What the AWSMachines of a MachineDeployment or MachineSet are copied from.
            properties:
              template:
                description: What is copied.
                properties:
                  metadata:
                    description: Its labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels.
                        type: object
                    type: object
                  spec:
                    description: Its spec.
                    properties:
                      additionalSecurityGroups:
                        description: Further security groups.
                        items:
                          description: Picks AWS resources, by ID or by filters.
                          properties:
                            filters:
                              description: Filters of EC2's describe calls, all of which must match.
                              items:
                                description: A filter of EC2's describe calls.
                                properties:
                                  name:
                                    description: Its name, such as `tag:team`.
                                    type: string
                                  values:
                                    description: The values, one of which must match.
                                    items:
                                      type: string
                                    type: array
                                required:
                                - name
                                - values
                                type: object
                              type: array
                            id:
                              description: The ID, instead of `filters`.
                              type: string
                          type: object
                        type: array
                      additionalTags:
                        additionalProperties:
                          type: string
                        description: Tags on the instance, besides those of its control plane.
                        type: object
                      ami:
                        description: The image; EKS's for the Machine's version if unset.
                        properties:
                          eksLookupType:
                            description: |-
                              Which of EKS's images: `AmazonLinux`, `AmazonLinuxGPU`, `AmazonLinux2023` or
                              `AmazonLinux2023GPU`.
                            type: string
                          id:
                            description: The ID of an image, instead of looking one up.
                            type: string
                        type: object
                      assignPrimaryIPv6:
                        description: "Whether its first IPv6 address never changes: `enabled` or `disabled`."
                        type: string
                      capacityReservationId:
                        description: The capacity reservation to launch into.
                        type: string
                      capacityReservationPreference:
                        description: "`Open`, `None` or `CapacityReservationsOnly`."
                        type: string
                      cloudInit:
                        description: How user data reaches cloud-init.
                        properties:
                          insecureSkipSecretsManager:
                            description: Whether it is given to EC2 as it is, and not through a secret.
                            type: boolean
                          secretCount:
                            description: How many secrets hold it.
                            format: int32
                            type: integer
                          secretPrefix:
                            description: How the names of those secrets begin.
                            type: string
                          secureSecretsBackend:
                            description: "`secrets-manager` or `ssm-parameter-store`."
                            type: string
                        type: object
                      cpuOptions:
                        description: Features of the processor.
                        properties:
                          confidentialCompute:
                            description: "`Disabled` or `AMDEncryptedVirtualizationNestedPaging`."
                            type: string
                          nestedVirtualization:
                            description: "`enabled` or `disabled`."
                            type: string
                        type: object
                      dynamicHostAllocation:
                        description: If present, a dedicated host is allocated for it.
                        properties:
                          tags:
                            additionalProperties:
                              type: string
                            description: Tags on the host.
                            type: object
                        type: object
                      elasticIpPool:
                        description: Where its public address comes from.
                        properties:
                          publicIpv4Pool:
                            description: The pool's ID.
                            type: string
                          publicIpv4PoolFallbackOrder:
                            description: "What is used when it is exhausted: `amazon-pool` or `none`."
                            type: string
                        type: object
                      hostAffinity:
                        description: "`host` to restart on the same dedicated host, or `default`."
                        type: string
                      hostID:
                        description: The dedicated host that it runs on.
                        type: string
                      iamInstanceProfile:
                        description: The instance profile.
                        type: string
                      ignition:
                        description: User data in Ignition's format. Kedge refuses it.
                        properties:
                          proxy:
                            properties:
                              httpProxy:
                                type: string
                              httpsProxy:
                                type: string
                              noProxy:
                                items:
                                  type: string
                                type: array
                            type: object
                          storageType:
                            type: string
                          tls:
                            properties:
                              certificateAuthorities:
                                items:
                                  type: string
                                type: array
                            type: object
                          version:
                            type: string
                        type: object
                      imageLookupBaseOS:
                        description: The operating system in `imageLookupFormat`.
                        type: string
                      imageLookupFormat:
                        description: The pattern of the image's name, with `{{.BaseOS}}` and `{{.K8sVersion}}`.
                        type: string
                      imageLookupOrg:
                        description: The account that owns the image.
                        type: string
                      instanceID:
                        description: The instance's ID. Kedge fills it.
                        type: string
                      instanceMetadataOptions:
                        description: The instance metadata service.
                        properties:
                          httpEndpoint:
                            description: "`enabled`, the default, or `disabled`."
                            type: string
                          httpProtocolIpv6:
                            description: "Whether it answers over IPv6: `enabled`, or `disabled`, the default."
                            type: string
                          httpPutResponseHopLimit:
                            description: How many hops a token travels, from 1, the default, to 64.
                            format: int32
                            type: integer
                          httpTokens:
                            description: Whether a token is `optional`, the default, or `required`.
                            type: string
                          instanceMetadataTags:
                            description: "Whether it shows the instance's tags: `enabled`, or `disabled`, the default."
                            type: string
                        type: object
                      instanceType:
                        description: The instance type.
                        type: string
                      marketType:
                        description: "`OnDemand`, `Spot` or `CapacityBlock`."
                        type: string
                      networkInterfaceType:
                        description: "`interface`, the default, or `efa`."
                        type: string
                      networkInterfaces:
                        description: The IDs of up to two network interfaces to attach, instead of a new one.
                        items:
                          type: string
                        type: array
                      nonRootVolumes:
                        description: Further volumes.
                        items:
                          description: An EBS volume.
                          properties:
                            deviceName:
                              description: The device, such as `/dev/sdb`. A root volume has that of its image.
                              type: string
                            encrypted:
                              description: Whether it is encrypted.
                              type: boolean
                            encryptionKey:
                              description: The ID or ARN of the KMS key; the account's default if unset.
                              type: string
                            iops:
                              description: Its operations a second, for the types that take a number.
                              format: int32
                              type: integer
                            size:
                              description: Its size in GiB, at least 8.
                              format: int32
                              type: integer
                            throughput:
                              description: Its MiB a second, for `gp3`.
                              format: int32
                              type: integer
                            type:
                              description: Its type, such as `gp3`.
                              type: string
                          required:
                          - size
                          type: object
                        type: array
                      placementGroupName:
                        description: The placement group.
                        type: string
                      placementGroupPartition:
                        description: The partition of the placement group, from 1 to 7.
                        format: int32
                        type: integer
                      privateDnsName:
                        description: Its host name.
                        properties:
                          enableResourceNameDnsAAAARecord:
                            description: Whether the name has an AAAA record.
                            type: boolean
                          enableResourceNameDnsARecord:
                            description: Whether the name has an A record.
                            type: boolean
                          hostnameType:
                            description: "`ip-name` or `resource-name`."
                            type: string
                        type: object
                      providerID:
                        description: The ID that its Node has for it. Kedge fills it.
                        type: string
                      publicIP:
                        description: Whether it has a public address; as its subnet says if unset.
                        type: boolean
                      rootVolume:
                        description: The root volume.
                        properties:
                          deviceName:
                            description: The device, such as `/dev/sdb`. A root volume has that of its image.
                            type: string
                          encrypted:
                            description: Whether it is encrypted.
                            type: boolean
                          encryptionKey:
                            description: The ID or ARN of the KMS key; the account's default if unset.
                            type: string
                          iops:
                            description: Its operations a second, for the types that take a number.
                            format: int32
                            type: integer
                          size:
                            description: Its size in GiB, at least 8.
                            format: int32
                            type: integer
                          throughput:
                            description: Its MiB a second, for `gp3`.
                            format: int32
                            type: integer
                          type:
                            description: Its type, such as `gp3`.
                            type: string
                        required:
                        - size
                        type: object
                      securityGroupOverrides:
                        additionalProperties:
                          type: string
                        description: Security groups to use in place of the cluster's, by role.
                        type: object
                      spotMarketOptions:
                        description: If present, even when empty, it is a spot instance.
                        properties:
                          maxPrice:
                            description: The most to pay for an hour; the on-demand price if unset.
                            type: string
                        type: object
                      sshKeyName:
                        description: The EC2 key pair; the control plane's if unset. Empty means no key.
                        type: string
                      subnet:
                        description: The subnet; one of the cluster's if unset.
                        properties:
                          filters:
                            description: Filters of EC2's describe calls, all of which must match.
                            items:
                              description: A filter of EC2's describe calls.
                              properties:
                                name:
                                  description: Its name, such as `tag:team`.
                                  type: string
                                values:
                                  description: The values, one of which must match.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - name
                              - values
                              type: object
                            type: array
                          id:
                            description: The ID, instead of `filters`.
                            type: string
                        type: object
                      tenancy:
                        description: "`default`, `dedicated` or `host`."
                        type: string
                      uncompressedUserData:
                        description: Whether user data is sent without compression.
                        type: boolean
                    required:
                    - instanceType
                    type: object
                required:
                - spec
                type: object
            required:
            - template
            type: object
          status:
            description: >-
              What a template's nodes would offer. An autoscaler reads it to scale up from
              none.
            properties:
              capacity:
                additionalProperties:
                  x-kubernetes-int-or-string: true
                description: Their resources, such as `cpu` and `memory`, as Kubernetes writes quantities.
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              nodeInfo:
                description: Their platform.
                properties:
                  architecture:
                    description: "`amd64` or `arm64`."
                    type: string
                  operatingSystem:
                    description: "`linux` or `windows`."
                    type: string
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsmanagedclusters.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSManagedCluster
    listKind: AWSManagedClusterList
    plural: awsmanagedclusters
    shortNames:
    - awsmc
    singular: awsmanagedcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .spec.controlPlaneEndpoint.host
      name: Endpoint
      priority: 1
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: >-
          The infrastructure of an EKS cluster. It only mirrors the
          AWSManagedControlPlane.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: >-
              The infrastructure of an EKS cluster. It only mirrors the
              AWSManagedControlPlane.
            properties:
              controlPlaneEndpoint:
                description: Where the API server answers. Kedge fills it.
                properties:
                  host:
                    description: The host; for EKS, the whole URL.
                    type: string
                  port:
                    description: The port.
                    format: int32
                    type: integer
                type: object
            type: object
          status:
            description: Where the infrastructure of an EKS cluster stands.
            properties:
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              failureDomains:
                additionalProperties:
                  description: A zone that machines can be spread over. Its name is its key in a map.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: What else the provider says about it.
                      type: object
                    controlPlane:
                      description: Whether control plane machines may run there.
                      type: boolean
                  type: object
                description: The zones that the cluster spans.
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              ready:
                description: Whether the control plane has an endpoint.
                type: boolean
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsmanagedcontrolplanes.controlplane.cluster.x-k8s.io
spec:
  group: controlplane.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSManagedControlPlane
    listKind: AWSManagedControlPlaneList
    plural: awsmanagedcontrolplanes
    shortNames:
    - awsmcp
    singular: awsmanagedcontrolplane
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.labels.cluster\.x-k8s\.io/cluster-name
      name: Cluster
      type: string
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .spec.network.vpc.id
      name: VPC
      type: string
    - jsonPath: .spec.controlPlaneEndpoint.host
      name: Endpoint
      priority: 1
      type: string
    - jsonPath: .status.bastion.publicIp
      name: Bastion IP
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: An EKS cluster, with its network, roles and add-ons.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: An EKS cluster, with its network, roles and add-ons.
            properties:
              accessConfig:
                description: How IAM principals are let in.
                properties:
                  authenticationMode:
                    description: "`config_map`, the default, `api_and_config_map` or `api`. It only moves in that order."
                    type: string
                  bootstrapClusterCreatorAdminPermissions:
                    description: Whether the creator becomes an administrator; true if unset.
                    type: boolean
                type: object
              accessEntries:
                description: IAM principals that may use the cluster. They need an API authentication mode.
                items:
                  description: Lets one IAM principal use a cluster.
                  properties:
                    accessPolicies:
                      description: What EKS lets it do.
                      items:
                        description: One of EKS's access policies, and where it applies.
                        properties:
                          accessScope:
                            description: Where it applies.
                            properties:
                              namespaces:
                                description: The namespaces, for the type `namespace`.
                                items:
                                  type: string
                                type: array
                              type:
                                description: "`cluster`, the default, or `namespace`."
                                type: string
                            type: object
                          policyARN:
                            description: The policy.
                            type: string
                        required:
                        - accessScope
                        - policyARN
                        type: object
                      type: array
                    kubernetesGroups:
                      description: The groups that it has in Kubernetes.
                      items:
                        type: string
                      type: array
                    principalARN:
                      description: The role or user.
                      type: string
                    type:
                      description: "`standard`, the default, or a type of node, such as `ec2_linux`."
                      type: string
                    username:
                      description: Its name in Kubernetes; if unset, EKS makes one up.
                      type: string
                  required:
                  - principalARN
                  type: object
                type: array
              additionalTags:
                additionalProperties:
                  type: string
                description: Tags on everything that is made for the cluster.
                type: object
              addons:
                description: The EKS add-ons.
                items:
                  description: An EKS add-on.
                  properties:
                    configuration:
                      description: Its settings, as JSON or YAML.
                      type: string
                    conflictResolution:
                      description: |-
                        What becomes of changes made in the cluster: `overwrite`, the default, `preserve` or
                        `none`.
                      type: string
                    name:
                      description: Its name, such as `vpc-cni`.
                      type: string
                    preserveOnDelete:
                      description: Whether its workloads stay in the cluster when it is removed.
                      type: boolean
                    serviceAccountRoleARN:
                      description: The role of its service account.
                      type: string
                    version:
                      description: Its version, such as `v1.20.1-eksbuild.1`.
                      type: string
                  required:
                  - name
                  - version
                  type: object
                type: array
              associateOIDCProvider:
                description: Whether IAM trusts the cluster's service account tokens.
                type: boolean
              bastion:
                description: A host from which to reach private nodes. Kedge refuses to enable it.
                properties:
                  allowedCIDRBlocks:
                    description: From where it can be reached.
                    items:
                      type: string
                    type: array
                  ami:
                    description: Its image.
                    type: string
                  disableIngressRules:
                    description: Whether it can be reached from nowhere.
                    type: boolean
                  enabled:
                    description: Whether there is one.
                    type: boolean
                  instanceType:
                    description: Its instance type.
                    type: string
                type: object
              bootstrapSelfManagedAddons:
                description: Whether EKS installs its default networking add-ons; true if unset.
                type: boolean
              controlPlaneEndpoint:
                description: Where the API server answers. Kedge fills it.
                properties:
                  host:
                    description: The host; for EKS, the whole URL.
                    type: string
                  port:
                    description: The port.
                    format: int32
                    type: integer
                type: object
              eksClusterName:
                description: The cluster's name in EKS; `<namespace>_<name>` if unset.
                type: string
              encryptionConfig:
                description: Encrypts Kubernetes objects with a KMS key.
                properties:
                  provider:
                    description: The ARN of the key or of its alias.
                    type: string
                  resources:
                    description: "What is encrypted: `secrets`."
                    items:
                      type: string
                    type: array
                type: object
              endpointAccess:
                description: From where the API server can be reached.
                properties:
                  private:
                    description: Whether from inside the VPC; false if unset.
                    type: boolean
                  public:
                    description: Whether from the internet; true if unset.
                    type: boolean
                  publicCIDRs:
                    description: The ranges that may use the public endpoint; all if unset.
                    items:
                      type: string
                    type: array
                type: object
              iamAuthenticatorConfig:
                description: Entries of the `aws-auth` ConfigMap.
                properties:
                  mapRoles:
                    description: IAM roles that may use the cluster.
                    items:
                      description: Gives an IAM role a name and groups in Kubernetes.
                      properties:
                        groups:
                          description: Its groups.
                          items:
                            type: string
                          type: array
                        rolearn:
                          description: The role's ARN.
                          type: string
                        username:
                          description: Its name.
                          type: string
                      required:
                      - groups
                      - rolearn
                      - username
                      type: object
                    type: array
                  mapUsers:
                    description: IAM users that may use the cluster.
                    items:
                      description: Gives an IAM user a name and groups in Kubernetes.
                      properties:
                        groups:
                          description: Its groups.
                          items:
                            type: string
                          type: array
                        userarn:
                          description: The user's ARN.
                          type: string
                        username:
                          description: Its name.
                          type: string
                      required:
                      - groups
                      - userarn
                      - username
                      type: object
                    type: array
                type: object
              identityRef:
                description: Whose credentials are used; the controller's own if unset.
                properties:
                  kind:
                    description: "`AWSClusterControllerIdentity`, `AWSClusterRoleIdentity` or `AWSClusterStaticIdentity`."
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                required:
                - kind
                - name
                type: object
              imageLookupBaseOS:
                description: The operating system in `imageLookupFormat`, for pools that name none.
                type: string
              imageLookupFormat:
                description: The pattern of the names of node images, for pools that name none.
                type: string
              imageLookupOrg:
                description: The account that owns node images, for pools that name none.
                type: string
              kubeProxy:
                description: The `kube-proxy` DaemonSet that EKS installs.
                properties:
                  disable:
                    description: Whether it is removed.
                    type: boolean
                type: object
              logging:
                description: Which logs of the control plane go to CloudWatch.
                properties:
                  apiServer:
                    description: The API server's.
                    type: boolean
                  audit:
                    description: The audit log.
                    type: boolean
                  authenticator:
                    description: The IAM authenticator's.
                    type: boolean
                  controllerManager:
                    description: The controller manager's.
                    type: boolean
                  scheduler:
                    description: The scheduler's.
                    type: boolean
                type: object
              network:
                description: The VPC, whether it exists or is to be made.
                properties:
                  additionalControlPlaneIngressRules:
                    description: What else may reach the control plane.
                    items:
                      description: Traffic that a security group lets in.
                      properties:
                        cidrBlocks:
                          description: IPv4 ranges that it may come from.
                          items:
                            type: string
                          type: array
                        description:
                          description: What the rule is for.
                          type: string
                        fromPort:
                          description: The first port.
                          format: int64
                          type: integer
                        ipv6CidrBlocks:
                          description: IPv6 ranges that it may come from.
                          items:
                            type: string
                          type: array
                        natGatewaysIPsSource:
                          description: Whether it may come from the cluster's NAT gateways.
                          type: boolean
                        protocol:
                          description: "`tcp`, `udp`, `icmp`, `4`, `50`, `58`, or `-1` for all."
                          type: string
                        sourceSecurityGroupIds:
                          description: Security groups that it may come from.
                          items:
                            type: string
                          type: array
                        sourceSecurityGroupRoles:
                          description: Security groups of the cluster that it may come from, by role.
                          items:
                            type: string
                          type: array
                        toPort:
                          description: The last port.
                          format: int64
                          type: integer
                      required:
                      - description
                      - fromPort
                      - protocol
                      - toPort
                      type: object
                    type: array
                  additionalNodeIngressRules:
                    description: What else may reach the nodes.
                    items:
                      description: Traffic that a security group lets in.
                      properties:
                        cidrBlocks:
                          description: IPv4 ranges that it may come from.
                          items:
                            type: string
                          type: array
                        description:
                          description: What the rule is for.
                          type: string
                        fromPort:
                          description: The first port.
                          format: int64
                          type: integer
                        ipv6CidrBlocks:
                          description: IPv6 ranges that it may come from.
                          items:
                            type: string
                          type: array
                        natGatewaysIPsSource:
                          description: Whether it may come from the cluster's NAT gateways.
                          type: boolean
                        protocol:
                          description: "`tcp`, `udp`, `icmp`, `4`, `50`, `58`, or `-1` for all."
                          type: string
                        sourceSecurityGroupIds:
                          description: Security groups that it may come from.
                          items:
                            type: string
                          type: array
                        sourceSecurityGroupRoles:
                          description: Security groups of the cluster that it may come from, by role.
                          items:
                            type: string
                          type: array
                        toPort:
                          description: The last port.
                          format: int64
                          type: integer
                      required:
                      - description
                      - fromPort
                      - protocol
                      - toPort
                      type: object
                    type: array
                  cni:
                    description: What the network plugin needs.
                    properties:
                      cniIngressRules:
                        description: Traffic that must pass between the cluster's machines.
                        items:
                          description: Traffic that must pass between the machines of a cluster.
                          properties:
                            description:
                              description: What the rule is for.
                              type: string
                            fromPort:
                              description: The first port.
                              format: int64
                              type: integer
                            protocol:
                              description: The protocol, by name or number.
                              type: string
                            toPort:
                              description: The last port.
                              format: int64
                              type: integer
                          required:
                          - description
                          - fromPort
                          - protocol
                          - toPort
                          type: object
                        type: array
                    type: object
                  nodePortIngressRuleCidrBlocks:
                    description: The ranges that may reach node ports.
                    items:
                      type: string
                    type: array
                  securityGroupOverrides:
                    additionalProperties:
                      type: string
                    description: IDs of existing security groups, by role, such as `node-eks-additional`.
                    type: object
                  subnets:
                    description: The subnets; if unset, a public and a private one in each zone.
                    items:
                      description: "A subnet: one that exists, or one to make."
                      properties:
                        availabilityZone:
                          description: Its zone.
                          type: string
                        cidrBlock:
                          description: Its IPv4 range.
                          type: string
                        id:
                          description: >-
                            The ID of an existing subnet, which begins with `subnet-`, or a name for one to
                            make.
                          type: string
                        ipv6CidrBlock:
                          description: Its IPv6 range.
                          type: string
                        isIpv6:
                          description: Whether it has an IPv6 range.
                          type: boolean
                        isPublic:
                          description: Whether it routes to an internet gateway.
                          type: boolean
                        natGatewayId:
                          description: The NAT gateway in it.
                          type: string
                        parentZoneName:
                          description: The zone that its local or Wavelength zone belongs to.
                          type: string
                        resourceID:
                          description: Its ID in EC2, where `id` is a name.
                          type: string
                        routeTableId:
                          description: Its route table.
                          type: string
                        tags:
                          additionalProperties:
                            type: string
                          description: Its tags.
                          type: object
                        zoneType:
                          description: "`availability-zone`, `local-zone` or `wavelength-zone`."
                          type: string
                      required:
                      - id
                      type: object
                    type: array
                  vpc:
                    description: The VPC.
                    properties:
                      availabilityZoneSelection:
                        description: "Which zones are used: `Ordered`, the default, or `Random`."
                        type: string
                      availabilityZoneUsageLimit:
                        description: How many zones are used at most; 3 if unset.
                        format: int32
                        type: integer
                      carrierGatewayId:
                        description: The carrier gateway, for Wavelength zones.
                        type: string
                      cidrBlock:
                        description: Its IPv4 range; 10.0.0.0/16 if unset.
                        type: string
                      elasticIpPool:
                        description: Where its public addresses come from.
                        properties:
                          publicIpv4Pool:
                            description: The pool's ID.
                            type: string
                          publicIpv4PoolFallbackOrder:
                            description: "What is used when it is exhausted: `amazon-pool` or `none`."
                            type: string
                        type: object
                      emptyRoutesDefaultVPCSecurityGroup:
                        description: Whether the rules of its default security group are removed.
                        type: boolean
                      id:
                        description: The ID of an existing VPC.
                        type: string
                      internetGatewayId:
                        description: Its internet gateway.
                        type: string
                      ipamPool:
                        description: The pool that its IPv4 range comes from, instead of `cidrBlock`.
                        properties:
                          id:
                            description: Its ID.
                            type: string
                          name:
                            description: Its name, instead of `id`.
                            type: string
                          netmaskLength:
                            description: The prefix length of the range to take.
                            format: int64
                            type: integer
                        type: object
                      ipv6:
                        description: If present, even when empty, the cluster uses IPv6.
                        properties:
                          cidrBlock:
                            description: The range, within `poolId`.
                            type: string
                          egressOnlyInternetGatewayId:
                            description: The gateway through which private subnets reach out.
                            type: string
                          ipamPool:
                            description: The pool that the range comes from, instead of `poolId`.
                            properties:
                              id:
                                description: Its ID.
                                type: string
                              name:
                                description: Its name, instead of `id`.
                                type: string
                              netmaskLength:
                                description: The prefix length of the range to take.
                                format: int64
                                type: integer
                            type: object
                          poolId:
                            description: A pool that the account has brought.
                            type: string
                        type: object
                      privateDnsHostnameTypeOnLaunch:
                        description: "How instances in its subnets are named: `ip-name` or `resource-name`."
                        type: string
                      secondaryCidrBlocks:
                        description: Further IPv4 ranges.
                        items:
                          description: A further range of a VPC.
                          properties:
                            ipv4CidrBlock:
                              description: The range.
                              type: string
                          required:
                          - ipv4CidrBlock
                          type: object
                        type: array
                      subnetSchema:
                        description: "Which subnets get the larger share: `PreferPrivate`, the default, or `PreferPublic`."
                        type: string
                      tags:
                        additionalProperties:
                          type: string
                        description: Its tags.
                        type: object
                    type: object
                type: object
              oidcIdentityProviderConfig:
                description: An OpenID Connect provider whose users may log in.
                properties:
                  clientId:
                    description: The audience of its tokens.
                    type: string
                  groupsClaim:
                    description: The claim that lists a user's groups.
                    type: string
                  groupsPrefix:
                    description: Goes before each group.
                    type: string
                  identityProviderConfigName:
                    description: Its name in EKS.
                    type: string
                  issuerUrl:
                    description: Its URL, which begins with `https://`.
                    type: string
                  requiredClaims:
                    additionalProperties:
                      type: string
                    description: Claims that a token must have, with their values.
                    type: object
                  tags:
                    additionalProperties:
                      type: string
                    description: Tags on it.
                    type: object
                  usernameClaim:
                    description: The claim that names the user; `sub` if unset.
                    type: string
                  usernamePrefix:
                    description: Goes before each user's name.
                    type: string
                required:
                - clientId
                - identityProviderConfigName
                - issuerUrl
                type: object
              partition:
                description: The partition, such as `aws-cn`; that of the region if unset.
                type: string
              region:
                description: The region.
                type: string
              restrictPrivateSubnets:
                description: Whether the control plane is attached to private subnets only.
                type: boolean
              roleAdditionalPolicies:
                description: ARNs of further policies for the cluster's role.
                items:
                  type: string
                type: array
              roleName:
                description: The cluster's IAM role; if unset, Kedge makes one.
                type: string
              rolePath:
                description: The path of a role that Kedge makes.
                type: string
              rolePermissionsBoundary:
                description: The ARN of the permissions boundary of a role that Kedge makes.
                type: string
              secondaryCidrBlock:
                description: A further range for pods, within 100.64.0.0/10 or 198.19.0.0/16.
                type: string
              sshKeyName:
                description: The EC2 key pair for hosts that name none. Empty means no key.
                type: string
              tokenMethod:
                description: |-
                  What the user's kubeconfig runs for a token: `iam-authenticator`, the default, or `aws-
                  cli`.
                type: string
              upgradePolicy:
                description: "`extended` or `standard`: whether the version stays when its standard support ends."
                type: string
              version:
                description: The Kubernetes version, such as `v1.33`; EKS's default if unset.
                type: string
              vpcCni:
                description: The `aws-node` DaemonSet that EKS installs.
                properties:
                  disable:
                    description: Whether it is removed, to make way for another network plugin.
                    type: boolean
                  env:
                    description: Environment variables of its container.
                    items:
                      description: An environment variable of a container.
                      properties:
                        name:
                          description: Its name.
                          type: string
                        value:
                          description: Its value.
                          type: string
                        valueFrom:
                          description: Where its value comes from, as in a Pod.
                          properties:
                            configMapKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                            fieldRef:
                              properties:
                                apiVersion:
                                  type: string
                                fieldPath:
                                  type: string
                              type: object
                            fileKeyRef:
                              properties:
                                key:
                                  type: string
                                optional:
                                  type: boolean
                                path:
                                  type: string
                                volumeName:
                                  type: string
                              type: object
                            resourceFieldRef:
                              properties:
                                containerName:
                                  type: string
                                divisor:
                                  x-kubernetes-int-or-string: true
                                resource:
                                  type: string
                              type: object
                            secretKeyRef:
                              properties:
                                key:
                                  type: string
                                name:
                                  type: string
                                optional:
                                  type: boolean
                              type: object
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                type: object
            type: object
          status:
            description: Where an EKS cluster stands.
            properties:
              addons:
                description: The add-ons that are installed.
                items:
                  description: What EKS reports about an add-on.
                  properties:
                    arn:
                      description: Its ARN.
                      type: string
                    createdAt:
                      description: When it was installed.
                      type: string
                    issues:
                      description: What EKS finds wrong with it.
                      items:
                        description: One thing that EKS finds wrong with an add-on.
                        properties:
                          code:
                            description: EKS's name for this kind of issue.
                            type: string
                          message:
                            description: EKS's description of it.
                            type: string
                          resourceIds:
                            description: The resources concerned.
                            items:
                              type: string
                            type: array
                        type: object
                      type: array
                    modifiedAt:
                      description: When it last changed.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    serviceAccountRoleARN:
                      description: The role of its service account.
                      type: string
                    status:
                      description: Its state in EKS, such as `ACTIVE`.
                      type: string
                    version:
                      description: Its version.
                      type: string
                  type: object
                type: array
              bastion:
                description: The bastion host. Kedge makes none.
                properties:
                  addresses:
                    items:
                      properties:
                        address:
                          type: string
                        type:
                          type: string
                      type: object
                    type: array
                  assignPrimaryIPv6:
                    type: string
                  availabilityZone:
                    type: string
                  capacityReservationId:
                    type: string
                  capacityReservationPreference:
                    type: string
                  cpuOptions:
                    properties:
                      confidentialCompute:
                        type: string
                      nestedVirtualization:
                        type: string
                    type: object
                  dynamicHostAllocation:
                    properties:
                      tags:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                  ebsOptimized:
                    type: boolean
                  enaSupport:
                    type: boolean
                  hostAffinity:
                    type: string
                  hostID:
                    type: string
                  iamProfile:
                    type: string
                  id:
                    type: string
                  imageId:
                    type: string
                  instanceMetadataOptions:
                    properties:
                      httpEndpoint:
                        type: string
                      httpProtocolIpv6:
                        type: string
                      httpPutResponseHopLimit:
                        type: integer
                      httpTokens:
                        type: string
                      instanceMetadataTags:
                        type: string
                    type: object
                  instanceState:
                    type: string
                  ipv6Address:
                    type: string
                  marketType:
                    type: string
                  networkInterfaceType:
                    type: string
                  networkInterfaces:
                    items:
                      type: string
                    type: array
                  nonRootVolumes:
                    items:
                      properties:
                        deviceName:
                          type: string
                        encrypted:
                          type: boolean
                        encryptionKey:
                          type: string
                        iops:
                          type: integer
                        size:
                          type: integer
                        throughput:
                          type: integer
                        type:
                          type: string
                      type: object
                    type: array
                  placementGroupName:
                    type: string
                  placementGroupPartition:
                    type: integer
                  privateDnsName:
                    properties:
                      enableResourceNameDnsAAAARecord:
                        type: boolean
                      enableResourceNameDnsARecord:
                        type: boolean
                      hostnameType:
                        type: string
                    type: object
                  privateIp:
                    type: string
                  publicIPOnLaunch:
                    type: boolean
                  publicIp:
                    type: string
                  rootVolume:
                    properties:
                      deviceName:
                        type: string
                      encrypted:
                        type: boolean
                      encryptionKey:
                        type: string
                      iops:
                        type: integer
                      size:
                        type: integer
                      throughput:
                        type: integer
                      type:
                        type: string
                    type: object
                  securityGroupIds:
                    items:
                      type: string
                    type: array
                  spotMarketOptions:
                    properties:
                      maxPrice:
                        type: string
                    type: object
                  sshKeyName:
                    type: string
                  subnetId:
                    type: string
                  tags:
                    additionalProperties:
                      type: string
                    type: object
                  tenancy:
                    type: string
                  type:
                    type: string
                  userData:
                    type: string
                  volumeIDs:
                    items:
                      type: string
                    type: array
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              externalManagedControlPlane:
                description: "True: the control plane has no machines in the cluster."
                type: boolean
              failureDomains:
                additionalProperties:
                  description: A zone that machines can be spread over. Its name is its key in a map.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: What else the provider says about it.
                      type: object
                    controlPlane:
                      description: Whether control plane machines may run there.
                      type: boolean
                  type: object
                description: The zones that the cluster spans.
                type: object
              failureMessage:
                description: A lasting failure, for people.
                type: string
              identityProviderStatus:
                description: The provider whose users may log in.
                properties:
                  arn:
                    description: Its ARN.
                    type: string
                  status:
                    description: Its state in EKS, such as `ACTIVE`.
                    type: string
                type: object
              initialized:
                description: Whether the API server has been available.
                type: boolean
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              networkStatus:
                description: What has been made in the VPC.
                properties:
                  apiServerElb:
                    description: The API server's load balancer. EKS shows none.
                    properties:
                      arn:
                        type: string
                      attributes:
                        properties:
                          crossZoneLoadBalancing:
                            type: boolean
                          idleTimeout:
                            type: integer
                        type: object
                      availabilityZones:
                        items:
                          type: string
                        type: array
                      dnsName:
                        type: string
                      elbAttributes:
                        additionalProperties:
                          type: string
                        type: object
                      elbListeners:
                        items:
                          properties:
                            port:
                              type: integer
                            protocol:
                              type: string
                            targetGroup:
                              properties:
                                ipType:
                                  type: string
                                name:
                                  type: string
                                port:
                                  type: integer
                                protocol:
                                  type: string
                                targetGroupHealthCheck:
                                  properties:
                                    intervalSeconds:
                                      type: integer
                                    path:
                                      type: string
                                    port:
                                      type: string
                                    protocol:
                                      type: string
                                    thresholdCount:
                                      type: integer
                                    timeoutSeconds:
                                      type: integer
                                    unhealthyThresholdCount:
                                      type: integer
                                  type: object
                                vpcId:
                                  type: string
                              type: object
                          type: object
                        type: array
                      healthChecks:
                        properties:
                          healthyThreshold:
                            type: integer
                          interval:
                            type: integer
                          target:
                            type: string
                          timeout:
                            type: integer
                          unhealthyThreshold:
                            type: integer
                        type: object
                      listeners:
                        items:
                          properties:
                            instancePort:
                              type: integer
                            instanceProtocol:
                              type: string
                            port:
                              type: integer
                            protocol:
                              type: string
                          type: object
                        type: array
                      loadBalancerIPAddressType:
                        type: string
                      loadBalancerType:
                        type: string
                      name:
                        type: string
                      scheme:
                        type: string
                      securityGroupIds:
                        items:
                          type: string
                        type: array
                      subnetIds:
                        items:
                          type: string
                        type: array
                      tags:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                  natGatewaysIPs:
                    description: The public addresses of the NAT gateways.
                    items:
                      type: string
                    type: array
                  secondaryAPIServerELB:
                    description: A second load balancer. EKS shows none.
                    properties:
                      arn:
                        type: string
                      attributes:
                        properties:
                          crossZoneLoadBalancing:
                            type: boolean
                          idleTimeout:
                            type: integer
                        type: object
                      availabilityZones:
                        items:
                          type: string
                        type: array
                      dnsName:
                        type: string
                      elbAttributes:
                        additionalProperties:
                          type: string
                        type: object
                      elbListeners:
                        items:
                          properties:
                            port:
                              type: integer
                            protocol:
                              type: string
                            targetGroup:
                              properties:
                                ipType:
                                  type: string
                                name:
                                  type: string
                                port:
                                  type: integer
                                protocol:
                                  type: string
                                targetGroupHealthCheck:
                                  properties:
                                    intervalSeconds:
                                      type: integer
                                    path:
                                      type: string
                                    port:
                                      type: string
                                    protocol:
                                      type: string
                                    thresholdCount:
                                      type: integer
                                    timeoutSeconds:
                                      type: integer
                                    unhealthyThresholdCount:
                                      type: integer
                                  type: object
                                vpcId:
                                  type: string
                              type: object
                          type: object
                        type: array
                      healthChecks:
                        properties:
                          healthyThreshold:
                            type: integer
                          interval:
                            type: integer
                          target:
                            type: string
                          timeout:
                            type: integer
                          unhealthyThreshold:
                            type: integer
                        type: object
                      listeners:
                        items:
                          properties:
                            instancePort:
                              type: integer
                            instanceProtocol:
                              type: string
                            port:
                              type: integer
                            protocol:
                              type: string
                          type: object
                        type: array
                      loadBalancerIPAddressType:
                        type: string
                      loadBalancerType:
                        type: string
                      name:
                        type: string
                      scheme:
                        type: string
                      securityGroupIds:
                        items:
                          type: string
                        type: array
                      subnetIds:
                        items:
                          type: string
                        type: array
                      tags:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                  securityGroups:
                    additionalProperties:
                      description: A security group of a cluster.
                      properties:
                        id:
                          description: Its ID.
                          type: string
                        ingressRule:
                          description: What it lets in.
                          items:
                            description: Traffic that a security group lets in.
                            properties:
                              cidrBlocks:
                                description: IPv4 ranges that it may come from.
                                items:
                                  type: string
                                type: array
                              description:
                                description: What the rule is for.
                                type: string
                              fromPort:
                                description: The first port.
                                format: int64
                                type: integer
                              ipv6CidrBlocks:
                                description: IPv6 ranges that it may come from.
                                items:
                                  type: string
                                type: array
                              natGatewaysIPsSource:
                                description: Whether it may come from the cluster's NAT gateways.
                                type: boolean
                              protocol:
                                description: "`tcp`, `udp`, `icmp`, `4`, `50`, `58`, or `-1` for all."
                                type: string
                              sourceSecurityGroupIds:
                                description: Security groups that it may come from.
                                items:
                                  type: string
                                type: array
                              sourceSecurityGroupRoles:
                                description: Security groups of the cluster that it may come from, by role.
                                items:
                                  type: string
                                type: array
                              toPort:
                                description: The last port.
                                format: int64
                                type: integer
                            type: object
                          type: array
                        name:
                          description: Its name.
                          type: string
                        tags:
                          additionalProperties:
                            type: string
                          description: Its tags.
                          type: object
                      type: object
                    description: The security groups, by role.
                    type: object
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              oidcProvider:
                description: The IAM provider that trusts the cluster's service accounts.
                properties:
                  arn:
                    description: Its ARN.
                    type: string
                  trustPolicy:
                    description: A pattern for the trust policy of a service account's role.
                    type: string
                type: object
              ready:
                description: Whether the API server takes requests.
                type: boolean
              version:
                description: The Kubernetes version that the control plane runs.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: awsmanagedmachinepools.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: AWSManagedMachinePool
    listKind: AWSManagedMachinePoolList
    plural: awsmanagedmachinepools
    shortNames:
    - awsmmp
    singular: awsmanagedmachinepool
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .status.replicas
      name: Replicas
      type: integer
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: An EKS managed node group. Its MachinePool gives the cluster, size and version.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: An EKS managed node group. Its MachinePool gives the cluster, size and version.
            properties:
              additionalTags:
                additionalProperties:
                  type: string
                description: Tags on everything that is made for the pool.
                type: object
              amiType:
                description: >-
                  The family of EKS's image, such as `AL2023_x86_64_STANDARD`; `AL2_x86_64` if
                  unset.
                type: string
              amiVersion:
                description: The release of EKS's image; the latest if unset.
                type: string
              availabilityZoneSubnetType:
                description: "Which subnets of those zones are used: `public`, `private` or `all`."
                type: string
              availabilityZones:
                description: The zones that nodes run in.
                items:
                  type: string
                type: array
              awsLaunchTemplate:
                description: A launch template to make for the nodes.
                properties:
                  additionalSecurityGroups:
                    description: Further security groups.
                    items:
                      description: Picks AWS resources, by ID or by filters.
                      properties:
                        filters:
                          description: Filters of EC2's describe calls, all of which must match.
                          items:
                            description: A filter of EC2's describe calls.
                            properties:
                              name:
                                description: Its name, such as `tag:team`.
                                type: string
                              values:
                                description: The values, one of which must match.
                                items:
                                  type: string
                                type: array
                            required:
                            - name
                            - values
                            type: object
                          type: array
                        id:
                          description: The ID, instead of `filters`.
                          type: string
                      type: object
                    type: array
                  ami:
                    description: The image.
                    properties:
                      eksLookupType:
                        description: |-
                          Which of EKS's images: `AmazonLinux`, `AmazonLinuxGPU`, `AmazonLinux2023` or
                          `AmazonLinux2023GPU`.
                        type: string
                      id:
                        description: The ID of an image, instead of looking one up.
                        type: string
                    type: object
                  capacityReservationId:
                    description: The capacity reservation to launch into.
                    type: string
                  capacityReservationPreference:
                    description: "`Open`, `None` or `CapacityReservationsOnly`."
                    type: string
                  enclaveOptions:
                    description: Nitro Enclaves.
                    properties:
                      enabled:
                        description: Whether instances can run them.
                        type: boolean
                    type: object
                  iamInstanceProfile:
                    description: The instance profile. A managed node group takes none.
                    type: string
                  imageLookupBaseOS:
                    description: The operating system in `imageLookupFormat`.
                    type: string
                  imageLookupFormat:
                    description: The pattern of the image's name, with `{{.BaseOS}}` and `{{.K8sVersion}}`.
                    type: string
                  imageLookupOrg:
                    description: The account that owns the image.
                    type: string
                  instanceMetadataOptions:
                    description: The instance metadata service.
                    properties:
                      httpEndpoint:
                        description: "`enabled`, the default, or `disabled`."
                        type: string
                      httpProtocolIpv6:
                        description: "Whether it answers over IPv6: `enabled`, or `disabled`, the default."
                        type: string
                      httpPutResponseHopLimit:
                        description: How many hops a token travels, from 1, the default, to 64.
                        format: int32
                        type: integer
                      httpTokens:
                        description: Whether a token is `optional`, the default, or `required`.
                        type: string
                      instanceMetadataTags:
                        description: "Whether it shows the instance's tags: `enabled`, or `disabled`, the default."
                        type: string
                    type: object
                  instanceType:
                    description: The instance type.
                    type: string
                  marketType:
                    description: "`OnDemand`, `Spot` or `CapacityBlock`."
                    type: string
                  name:
                    description: The template's name.
                    type: string
                  nonRootVolumes:
                    description: Further volumes.
                    items:
                      description: An EBS volume.
                      properties:
                        deviceName:
                          description: The device, such as `/dev/sdb`. A root volume has that of its image.
                          type: string
                        encrypted:
                          description: Whether it is encrypted.
                          type: boolean
                        encryptionKey:
                          description: The ID or ARN of the KMS key; the account's default if unset.
                          type: string
                        iops:
                          description: Its operations a second, for the types that take a number.
                          format: int32
                          type: integer
                        size:
                          description: Its size in GiB, at least 8.
                          format: int32
                          type: integer
                        throughput:
                          description: Its MiB a second, for `gp3`.
                          format: int32
                          type: integer
                        type:
                          description: Its type, such as `gp3`.
                          type: string
                      required:
                      - size
                      type: object
                    type: array
                  privateDnsName:
                    description: The instances' host names.
                    properties:
                      enableResourceNameDnsAAAARecord:
                        description: Whether the name has an AAAA record.
                        type: boolean
                      enableResourceNameDnsARecord:
                        description: Whether the name has an A record.
                        type: boolean
                      hostnameType:
                        description: "`ip-name` or `resource-name`."
                        type: string
                    type: object
                  rootVolume:
                    description: The root volume.
                    properties:
                      deviceName:
                        description: The device, such as `/dev/sdb`. A root volume has that of its image.
                        type: string
                      encrypted:
                        description: Whether it is encrypted.
                        type: boolean
                      encryptionKey:
                        description: The ID or ARN of the KMS key; the account's default if unset.
                        type: string
                      iops:
                        description: Its operations a second, for the types that take a number.
                        format: int32
                        type: integer
                      size:
                        description: Its size in GiB, at least 8.
                        format: int32
                        type: integer
                      throughput:
                        description: Its MiB a second, for `gp3`.
                        format: int32
                        type: integer
                      type:
                        description: Its type, such as `gp3`.
                        type: string
                    required:
                    - size
                    type: object
                  spotMarketOptions:
                    description: If present, even when empty, the instances are spot instances.
                    properties:
                      maxPrice:
                        description: The most to pay for an hour; the on-demand price if unset.
                        type: string
                    type: object
                  sshKeyName:
                    description: The EC2 key pair. Empty means no key.
                    type: string
                  versionNumber:
                    description: The template's version.
                    format: int64
                    type: integer
                type: object
              capacityType:
                description: "`onDemand`, the default, or `spot`."
                type: string
              diskSize:
                description: The size of the root volume in GiB, without a launch template.
                format: int32
                type: integer
              eksNodegroupName:
                description: The node group's name in EKS; `<namespace>_<name>` if unset.
                type: string
              instanceType:
                description: The instance type, without a launch template.
                type: string
              labels:
                additionalProperties:
                  type: string
                description: Labels on the Nodes.
                type: object
              lifecycleHooks:
                description: Hooks on the node group's Auto Scaling group.
                items:
                  description: Holds an instance as it starts or ends.
                  properties:
                    defaultResult:
                      description: "What happens when the time is up: `CONTINUE` or `ABANDON`."
                      type: string
                    heartbeatTimeout:
                      description: How long the instance is held, such as `10m`.
                      type: string
                    lifecycleTransition:
                      description: "`autoscaling:EC2_INSTANCE_LAUNCHING` or `autoscaling:EC2_INSTANCE_TERMINATING`."
                      type: string
                    name:
                      description: The hook's name.
                      type: string
                    notificationMetadata:
                      description: Text that goes with each notification.
                      type: string
                    notificationTargetARN:
                      description: The queue or topic that is notified.
                      type: string
                    roleARN:
                      description: The role that may notify it.
                      type: string
                  required:
                  - lifecycleTransition
                  - name
                  type: object
                type: array
              nodeRepairConfig:
                description: Whether EKS replaces unhealthy nodes.
                properties:
                  enabled:
                    description: Whether it does; false if unset.
                    type: boolean
                type: object
              providerIDList:
                description: The provider's IDs of the nodes. Kedge fills it.
                items:
                  type: string
                type: array
              remoteAccess:
                description: SSH access to the nodes, without a launch template.
                properties:
                  public:
                    description: Whether port 22 is open to the internet.
                    type: boolean
                  sourceSecurityGroups:
                    description: The security groups that may connect.
                    items:
                      type: string
                    type: array
                  sshKeyName:
                    description: The EC2 key pair; the control plane's if unset.
                    type: string
                type: object
              roleAdditionalPolicies:
                description: ARNs of further policies for the nodes' role.
                items:
                  type: string
                type: array
              roleName:
                description: The nodes' IAM role; if unset, Kedge makes one.
                type: string
              rolePath:
                description: The path of a role that Kedge makes.
                type: string
              rolePermissionsBoundary:
                description: The ARN of the permissions boundary of a role that Kedge makes.
                type: string
              scaling:
                description: The bounds of the number of nodes.
                properties:
                  maxSize:
                    description: The most.
                    format: int32
                    type: integer
                  minSize:
                    description: The fewest.
                    format: int32
                    type: integer
                type: object
              subnetIDs:
                description: The subnets that nodes run in.
                items:
                  type: string
                type: array
              taints:
                description: Taints on the Nodes.
                items:
                  description: A taint on the Nodes of a node group.
                  properties:
                    effect:
                      description: "`no-schedule`, `no-execute` or `prefer-no-schedule`."
                      type: string
                    key:
                      description: The key.
                      type: string
                    value:
                      description: The value, which may be empty.
                      type: string
                  required:
                  - effect
                  - key
                  - value
                  type: object
                type: array
              updateConfig:
                description: How many nodes an update replaces at once; one if unset.
                properties:
                  maxUnavailable:
                    description: As a number, up to 100.
                    format: int32
                    type: integer
                  maxUnavailablePercentage:
                    description: As a percentage.
                    format: int32
                    type: integer
                type: object
            type: object
          status:
            description: Where a node group stands.
            properties:
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              launchTemplateID:
                description: The ID of its launch template.
                type: string
              launchTemplateVersion:
                description: The latest version of its launch template.
                type: string
              ready:
                description: Whether the node group is active.
                type: boolean
              replicas:
                description: How many nodes there are.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: capabilities.eks.services.k8s.aws
spec:
  group: eks.services.k8s.aws
  names:
    categories:
    - kedge
    kind: Capability
    listKind: CapabilityList
    plural: capabilities
    singular: capability
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Software that EKS runs for a cluster, outside it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Software that EKS runs for a cluster, outside it.
            properties:
              clusterName:
                description: The cluster's name in EKS.
                type: string
              clusterRef:
                description: The Cluster object, instead of `clusterName`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              configuration:
                description: The settings of its type.
                properties:
                  argoCD:
                    description: Those of the type `ARGOCD`.
                    properties:
                      awsIDC:
                        description: Where its users sign in.
                        properties:
                          idcInstanceARN:
                            description: The instance's ARN.
                            type: string
                          idcRegion:
                            description: The region that it is in.
                            type: string
                        type: object
                      namespace:
                        description: The namespace that holds its applications.
                        type: string
                      networkAccess:
                        description: From where its server can be reached.
                        properties:
                          vpceIDs:
                            description: VPC endpoints. With none, the server is public.
                            items:
                              type: string
                            type: array
                        type: object
                      rbacRoleMappings:
                        description: Who has which of its roles.
                        items:
                          description: Gives users and groups one of Argo CD's roles.
                          properties:
                            identities:
                              description: The users and groups.
                              items:
                                description: A user or a group in IAM Identity Center.
                                properties:
                                  id:
                                    description: Its ID there.
                                    type: string
                                  type:
                                    description: "`SSO_USER` or `SSO_GROUP`."
                                    type: string
                                type: object
                              type: array
                            role:
                              description: "`ADMIN`, `EDITOR` or `VIEWER`."
                              type: string
                          type: object
                        type: array
                    type: object
                type: object
              deletePropagationPolicy:
                description: "What becomes of its Kubernetes objects when it is deleted: `RETAIN`."
                type: string
              name:
                description: The capability's name in its cluster.
                type: string
              roleARN:
                description: The role that it runs as.
                type: string
              roleRef:
                description: The Role object, instead of `roleARN`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              tags:
                additionalProperties:
                  type: string
                description: Tags on the capability.
                type: object
              type:
                description: "`ACK`, `ARGOCD` or `KRO`. A cluster can have one of each."
                type: string
            required:
            - name
            - type
            - deletePropagationPolicy
            type: object
          status:
            description: What EKS reports about a capability.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createdAt:
                description: When the capability was created.
                type: string
              health:
                description: What EKS finds wrong with it.
                properties:
                  issues:
                    description: The open issues; none when it is healthy.
                    items:
                      description: One thing that EKS finds wrong with a capability.
                      properties:
                        code:
                          description: EKS's name for this kind of issue.
                          type: string
                        message:
                          description: EKS's description of it.
                          type: string
                      type: object
                    type: array
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              modifiedAt:
                description: When it last changed.
                type: string
              status:
                description: Its state in EKS, such as `ACTIVE`.
                type: string
              version:
                description: The version of its software, which EKS chooses.
                type: string
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.clusterName
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.clusterName)) || !(has(self.spec) && has(self.spec.clusterName)) || self.spec.clusterName == oldSelf.spec.clusterName || size(oldSelf.spec.clusterName) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.name
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.name)) || !(has(self.spec) && has(self.spec.name)) || self.spec.name == oldSelf.spec.name || size(oldSelf.spec.name) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.type
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.type)) || !(has(self.spec) && has(self.spec.type)) || self.spec.type == oldSelf.spec.type || size(oldSelf.spec.type) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: clusters.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: kedge-webhook
          namespace: kedge-system
          path: /kedge/convert
          port: 443
      conversionReviewVersions:
      - v1
  group: cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: Cluster
    listKind: ClusterList
    plural: clusters
    shortNames:
    - cl
    singular: cluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.topology.class
      name: ClusterClass
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.topology.version
      name: Version
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          A Kubernetes cluster: a control plane, the infrastructure under it, and the pools that name
          it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: |-
              A Kubernetes cluster: a control plane, the infrastructure under it, and the pools that name
              it.
            properties:
              availabilityGates:
                description: Further conditions that must hold for the cluster to be available.
                items:
                  description: A further condition that counts towards being available or ready.
                  properties:
                    conditionType:
                      description: The type of the condition.
                      type: string
                    polarity:
                      description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                      type: string
                  required:
                  - conditionType
                  type: object
                type: array
              clusterNetwork:
                description: The addresses inside the cluster.
                properties:
                  apiServerPort:
                    description: The port that the API server binds.
                    format: int32
                    type: integer
                  pods:
                    description: The ranges of pods.
                    properties:
                      cidrBlocks:
                        description: The ranges, in CIDR notation.
                        items:
                          type: string
                        type: array
                    required:
                    - cidrBlocks
                    type: object
                  serviceDomain:
                    description: The DNS domain of Services.
                    type: string
                  services:
                    description: The ranges of Services.
                    properties:
                      cidrBlocks:
                        description: The ranges, in CIDR notation.
                        items:
                          type: string
                        type: array
                    required:
                    - cidrBlocks
                    type: object
                type: object
              controlPlaneEndpoint:
                description: Where the API server answers. Kedge fills it.
                properties:
                  host:
                    description: The host; for EKS, the whole URL.
                    type: string
                  port:
                    description: The port.
                    format: int32
                    type: integer
                type: object
              controlPlaneRef:
                description: The control plane.
                properties:
                  apiVersion:
                    description: Its `group/version`. Only the group counts.
                    type: string
                  fieldPath:
                    description: Kept, but not in the stored version.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                  namespace:
                    description: Kept, but not in the stored version.
                    type: string
                  resourceVersion:
                    description: Kept, but not in the stored version.
                    type: string
                  uid:
                    description: Kept, but not in the stored version.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              infrastructureRef:
                description: The infrastructure, which may be the control plane itself.
                properties:
                  apiVersion:
                    description: Its `group/version`. Only the group counts.
                    type: string
                  fieldPath:
                    description: Kept, but not in the stored version.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                  namespace:
                    description: Kept, but not in the stored version.
                    type: string
                  resourceVersion:
                    description: Kept, but not in the stored version.
                    type: string
                  uid:
                    description: Kept, but not in the stored version.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              paused:
                description: Whether Kedge leaves the cluster and all its parts as they are.
                type: boolean
              topology:
                description: The ClusterClass to make the cluster from. Kedge refuses it.
                properties:
                  class:
                    type: string
                  classNamespace:
                    type: string
                  controlPlane:
                    properties:
                      machineHealthCheck:
                        properties:
                          enable:
                            type: boolean
                          maxUnhealthy:
                            x-kubernetes-int-or-string: true
                          nodeStartupTimeout:
                            description: A length of time, such as `90s` or `5m`.
                            type: string
                          remediationTemplate:
                            properties:
                              apiVersion:
                                type: string
                              fieldPath:
                                description: Kept, but not in the stored version.
                                type: string
                              kind:
                                type: string
                              name:
                                type: string
                              namespace:
                                description: Kept, but not in the stored version.
                                type: string
                              resourceVersion:
                                description: Kept, but not in the stored version.
                                type: string
                              uid:
                                description: Kept, but not in the stored version.
                                type: string
                            type: object
                            x-kubernetes-map-type: atomic
                          unhealthyConditions:
                            items:
                              properties:
                                status:
                                  type: string
                                timeout:
                                  description: A length of time, such as `90s` or `5m`.
                                  type: string
                                type:
                                  type: string
                              type: object
                            type: array
                          unhealthyMachineConditions:
                            items:
                              properties:
                                status:
                                  type: string
                                timeout:
                                  description: A length of time, such as `90s` or `5m`.
                                  type: string
                                type:
                                  type: string
                              type: object
                            type: array
                          unhealthyRange:
                            type: string
                        type: object
                      metadata:
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            type: object
                        type: object
                      nodeDeletionTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      nodeDrainTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      nodeVolumeDetachTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      readinessGates:
                        items:
                          properties:
                            conditionType:
                              type: string
                            polarity:
                              type: string
                          type: object
                        type: array
                      replicas:
                        type: integer
                      rollout:
                        properties:
                          after:
                            type: string
                        type: object
                      taints:
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            propagation:
                              type: string
                            value:
                              type: string
                          type: object
                        type: array
                      variables:
                        properties:
                          overrides:
                            items:
                              properties:
                                definitionFrom:
                                  description: Kept, but not in the stored version.
                                  type: string
                                name:
                                  type: string
                                value:
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                            type: array
                        type: object
                    type: object
                  rolloutAfter:
                    description: Kept, but not in the stored version.
                    type: string
                  variables:
                    items:
                      properties:
                        definitionFrom:
                          description: Kept, but not in the stored version.
                          type: string
                        name:
                          type: string
                        value:
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    type: array
                  version:
                    type: string
                  workers:
                    properties:
                      machineDeployments:
                        items:
                          properties:
                            class:
                              type: string
                            failureDomain:
                              type: string
                            machineHealthCheck:
                              properties:
                                enable:
                                  type: boolean
                                maxUnhealthy:
                                  x-kubernetes-int-or-string: true
                                nodeStartupTimeout:
                                  description: A length of time, such as `90s` or `5m`.
                                  type: string
                                remediationTemplate:
                                  properties:
                                    apiVersion:
                                      type: string
                                    fieldPath:
                                      description: Kept, but not in the stored version.
                                      type: string
                                    kind:
                                      type: string
                                    name:
                                      type: string
                                    namespace:
                                      description: Kept, but not in the stored version.
                                      type: string
                                    resourceVersion:
                                      description: Kept, but not in the stored version.
                                      type: string
                                    uid:
                                      description: Kept, but not in the stored version.
                                      type: string
                                  type: object
                                  x-kubernetes-map-type: atomic
                                unhealthyConditions:
                                  items:
                                    properties:
                                      status:
                                        type: string
                                      timeout:
                                        description: A length of time, such as `90s` or `5m`.
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  type: array
                                unhealthyMachineConditions:
                                  items:
                                    properties:
                                      status:
                                        type: string
                                      timeout:
                                        description: A length of time, such as `90s` or `5m`.
                                        type: string
                                      type:
                                        type: string
                                    type: object
                                  type: array
                                unhealthyRange:
                                  type: string
                              type: object
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                            minReadySeconds:
                              type: integer
                            name:
                              type: string
                            nodeDeletionTimeout:
                              description: A length of time, such as `90s` or `5m`.
                              type: string
                            nodeDrainTimeout:
                              description: A length of time, such as `90s` or `5m`.
                              type: string
                            nodeVolumeDetachTimeout:
                              description: A length of time, such as `90s` or `5m`.
                              type: string
                            readinessGates:
                              items:
                                properties:
                                  conditionType:
                                    type: string
                                  polarity:
                                    type: string
                                type: object
                              type: array
                            replicas:
                              type: integer
                            rollout:
                              properties:
                                after:
                                  type: string
                              type: object
                            strategy:
                              properties:
                                remediation:
                                  properties:
                                    maxInFlight:
                                      x-kubernetes-int-or-string: true
                                  type: object
                                rollingUpdate:
                                  properties:
                                    deletePolicy:
                                      type: string
                                    maxSurge:
                                      x-kubernetes-int-or-string: true
                                    maxUnavailable:
                                      x-kubernetes-int-or-string: true
                                  type: object
                                type:
                                  type: string
                              type: object
                            taints:
                              items:
                                properties:
                                  effect:
                                    type: string
                                  key:
                                    type: string
                                  propagation:
                                    type: string
                                  value:
                                    type: string
                                type: object
                              type: array
                            variables:
                              properties:
                                overrides:
                                  items:
                                    properties:
                                      definitionFrom:
                                        description: Kept, but not in the stored version.
                                        type: string
                                      name:
                                        type: string
                                      value:
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                  type: array
                              type: object
                          type: object
                        type: array
                      machinePools:
                        items:
                          properties:
                            class:
                              type: string
                            failureDomains:
                              items:
                                type: string
                              type: array
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                            minReadySeconds:
                              type: integer
                            name:
                              type: string
                            nodeDeletionTimeout:
                              description: A length of time, such as `90s` or `5m`.
                              type: string
                            nodeDrainTimeout:
                              description: A length of time, such as `90s` or `5m`.
                              type: string
                            nodeVolumeDetachTimeout:
                              description: A length of time, such as `90s` or `5m`.
                              type: string
                            replicas:
                              type: integer
                            taints:
                              items:
                                properties:
                                  effect:
                                    type: string
                                  key:
                                    type: string
                                  propagation:
                                    type: string
                                  value:
                                    type: string
                                type: object
                              type: array
                            variables:
                              properties:
                                overrides:
                                  items:
                                    properties:
                                      definitionFrom:
                                        description: Kept, but not in the stored version.
                                        type: string
                                      name:
                                        type: string
                                      value:
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                  type: array
                              type: object
                          type: object
                        type: array
                    type: object
                type: object
            type: object
          status:
            description: Where a cluster stands.
            properties:
              conditions:
                description: The state of the object, in the older form.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              controlPlaneReady:
                description: Whether the API server has answered.
                type: boolean
              failureDomains:
                additionalProperties:
                  description: A zone that machines can be spread over.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: What else the provider says about it.
                      type: object
                    controlPlane:
                      description: Whether control plane machines may run there.
                      type: boolean
                  type: object
                description: The zones that the cluster spans, sorted by name.
                type: object
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              infrastructureReady:
                description: Whether the infrastructure has been made.
                type: boolean
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              phase:
                description: "`Pending`, `Provisioning`, `Provisioned`, `Deleting`, `Failed` or `Unknown`."
                type: string
              v1beta2:
                properties:
                  conditions:
                    description: The state of the object, in the form that other tools read.
                    items:
                      description: One statement about an object's state, in the form that Kubernetes itself uses.
                      properties:
                        lastTransitionTime:
                          description: When `status` last changed.
                          type: string
                        message:
                          description: Why, for people.
                          type: string
                        observedGeneration:
                          description: The `metadata.generation` that the statement is about.
                          format: int64
                          type: integer
                        reason:
                          description: Why, for programs.
                          type: string
                        status:
                          description: "`True`, `False` or `Unknown`."
                          type: string
                        type:
                          description: What the statement is about, such as `Available`.
                          type: string
                      type: object
                    type: array
                  controlPlane:
                    description: The machines of the control plane.
                    properties:
                      availableReplicas:
                        description: Those that have been ready for long enough.
                        format: int32
                        type: integer
                      desiredReplicas:
                        description: How many there should be.
                        format: int32
                        type: integer
                      readyReplicas:
                        description: Those whose Node is ready.
                        format: int32
                        type: integer
                      replicas:
                        description: How many there are.
                        format: int32
                        type: integer
                      upToDateReplicas:
                        description: Those that match the spec.
                        format: int32
                        type: integer
                      upgradePlan:
                        description: The versions that they have yet to pass through, in order.
                        items:
                          description: One step of an upgrade.
                          properties:
                            version:
                              description: The version that it leads to.
                              type: string
                          type: object
                        type: array
                      versions:
                        description: The versions that they run.
                        items:
                          description: How many machines run one Kubernetes version.
                          properties:
                            replicas:
                              description: The number of machines.
                              format: int32
                              type: integer
                            version:
                              description: The version.
                              type: string
                          type: object
                        type: array
                    type: object
                  workers:
                    description: The machines of all pools.
                    properties:
                      availableReplicas:
                        description: Those that have been ready for long enough.
                        format: int32
                        type: integer
                      desiredReplicas:
                        description: How many there should be.
                        format: int32
                        type: integer
                      readyReplicas:
                        description: Those whose Node is ready.
                        format: int32
                        type: integer
                      replicas:
                        description: How many there are.
                        format: int32
                        type: integer
                      upToDateReplicas:
                        description: Those that match the spec.
                        format: int32
                        type: integer
                      upgradePlan:
                        description: The versions that they have yet to pass through, in order.
                        items:
                          description: One step of an upgrade.
                          properties:
                            version:
                              description: The version that it leads to.
                              type: string
                          type: object
                        type: array
                      versions:
                        description: The versions that they run.
                        items:
                          description: How many machines run one Kubernetes version.
                          properties:
                            replicas:
                              description: The number of machines.
                              format: int32
                              type: integer
                            version:
                              description: The version.
                              type: string
                          type: object
                        type: array
                    type: object
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.topology.classRef.name
      name: ClusterClass
      type: string
    - jsonPath: .status.conditions[?(@.type=="Available")].status
      name: Available
      type: string
    - jsonPath: .status.controlPlane.desiredReplicas
      name: CP Desired
      type: integer
    - jsonPath: .status.controlPlane.replicas
      name: CP Current
      priority: 1
      type: integer
    - jsonPath: .status.controlPlane.readyReplicas
      name: CP Ready
      priority: 1
      type: integer
    - jsonPath: .status.controlPlane.availableReplicas
      name: CP Available
      type: integer
    - jsonPath: .status.controlPlane.upToDateReplicas
      name: CP Up-to-date
      type: integer
    - jsonPath: .status.workers.desiredReplicas
      name: W Desired
      type: integer
    - jsonPath: .status.workers.replicas
      name: W Current
      priority: 1
      type: integer
    - jsonPath: .status.workers.readyReplicas
      name: W Ready
      priority: 1
      type: integer
    - jsonPath: .status.workers.availableReplicas
      name: W Available
      type: integer
    - jsonPath: .status.workers.upToDateReplicas
      name: W Up-to-date
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Paused")].status
      name: Paused
      priority: 1
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.topology.version
      name: Version
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: |-
          A Kubernetes cluster: a control plane, the infrastructure under it, and the pools that name
          it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: |-
              A Kubernetes cluster: a control plane, the infrastructure under it, and the pools that name
              it.
            properties:
              availabilityGates:
                description: Further conditions that must hold for the cluster to be available.
                items:
                  description: A further condition that counts towards being available or ready.
                  properties:
                    conditionType:
                      description: The type of the condition.
                      type: string
                    polarity:
                      description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                      type: string
                  required:
                  - conditionType
                  type: object
                type: array
              clusterNetwork:
                description: The addresses inside the cluster.
                properties:
                  apiServerPort:
                    description: The port that the API server binds.
                    format: int32
                    type: integer
                  pods:
                    description: The ranges of pods.
                    properties:
                      cidrBlocks:
                        description: The ranges, in CIDR notation.
                        items:
                          type: string
                        type: array
                    required:
                    - cidrBlocks
                    type: object
                  serviceDomain:
                    description: The DNS domain of Services.
                    type: string
                  services:
                    description: The ranges of Services.
                    properties:
                      cidrBlocks:
                        description: The ranges, in CIDR notation.
                        items:
                          type: string
                        type: array
                    required:
                    - cidrBlocks
                    type: object
                type: object
              controlPlaneEndpoint:
                description: Where the API server answers. Kedge fills it.
                properties:
                  host:
                    description: The host; for EKS, the whole URL.
                    type: string
                  port:
                    description: The port.
                    format: int32
                    type: integer
                type: object
              controlPlaneRef:
                description: The control plane.
                properties:
                  apiGroup:
                    description: Its API group.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                type: object
              infrastructureRef:
                description: The infrastructure, which may be the control plane itself.
                properties:
                  apiGroup:
                    description: Its API group.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                type: object
              paused:
                description: Whether Kedge leaves the cluster and all its parts as they are.
                type: boolean
              topology:
                description: The ClusterClass to make the cluster from. Kedge refuses it.
                properties:
                  classRef:
                    properties:
                      name:
                        type: string
                      namespace:
                        type: string
                    type: object
                  controlPlane:
                    properties:
                      deletion:
                        properties:
                          nodeDeletionTimeoutSeconds:
                            format: int32
                            type: integer
                          nodeDrainTimeoutSeconds:
                            format: int32
                            type: integer
                          nodeVolumeDetachTimeoutSeconds:
                            format: int32
                            type: integer
                        type: object
                      healthCheck:
                        properties:
                          checks:
                            properties:
                              nodeStartupTimeoutSeconds:
                                format: int32
                                type: integer
                              unhealthyMachineConditions:
                                items:
                                  properties:
                                    status:
                                      type: string
                                    timeoutSeconds:
                                      format: int32
                                      type: integer
                                    type:
                                      type: string
                                  type: object
                                type: array
                              unhealthyNodeConditions:
                                items:
                                  properties:
                                    status:
                                      type: string
                                    timeoutSeconds:
                                      format: int32
                                      type: integer
                                    type:
                                      type: string
                                  type: object
                                type: array
                            type: object
                          enabled:
                            type: boolean
                          remediation:
                            properties:
                              templateRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  kind:
                                    type: string
                                  name:
                                    type: string
                                type: object
                              triggerIf:
                                properties:
                                  unhealthyInRange:
                                    type: string
                                  unhealthyLessThanOrEqualTo:
                                    x-kubernetes-int-or-string: true
                                type: object
                            type: object
                        type: object
                      metadata:
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            type: object
                        type: object
                      readinessGates:
                        items:
                          properties:
                            conditionType:
                              type: string
                            polarity:
                              type: string
                          type: object
                        type: array
                      replicas:
                        type: integer
                      rollout:
                        properties:
                          after:
                            type: string
                        type: object
                      taints:
                        items:
                          properties:
                            effect:
                              type: string
                            key:
                              type: string
                            propagation:
                              type: string
                            value:
                              type: string
                          type: object
                        type: array
                      variables:
                        properties:
                          overrides:
                            items:
                              properties:
                                name:
                                  type: string
                                value:
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                            type: array
                        type: object
                    type: object
                  variables:
                    items:
                      properties:
                        name:
                          type: string
                        value:
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    type: array
                  version:
                    type: string
                  workers:
                    properties:
                      machineDeployments:
                        items:
                          properties:
                            class:
                              type: string
                            deletion:
                              properties:
                                nodeDeletionTimeoutSeconds:
                                  format: int32
                                  type: integer
                                nodeDrainTimeoutSeconds:
                                  format: int32
                                  type: integer
                                nodeVolumeDetachTimeoutSeconds:
                                  format: int32
                                  type: integer
                                order:
                                  type: string
                              type: object
                            failureDomain:
                              type: string
                            healthCheck:
                              properties:
                                checks:
                                  properties:
                                    nodeStartupTimeoutSeconds:
                                      format: int32
                                      type: integer
                                    unhealthyMachineConditions:
                                      items:
                                        properties:
                                          status:
                                            type: string
                                          timeoutSeconds:
                                            format: int32
                                            type: integer
                                          type:
                                            type: string
                                        type: object
                                      type: array
                                    unhealthyNodeConditions:
                                      items:
                                        properties:
                                          status:
                                            type: string
                                          timeoutSeconds:
                                            format: int32
                                            type: integer
                                          type:
                                            type: string
                                        type: object
                                      type: array
                                  type: object
                                enabled:
                                  type: boolean
                                remediation:
                                  properties:
                                    maxInFlight:
                                      x-kubernetes-int-or-string: true
                                    templateRef:
                                      properties:
                                        apiVersion:
                                          type: string
                                        kind:
                                          type: string
                                        name:
                                          type: string
                                      type: object
                                    triggerIf:
                                      properties:
                                        unhealthyInRange:
                                          type: string
                                        unhealthyLessThanOrEqualTo:
                                          x-kubernetes-int-or-string: true
                                      type: object
                                  type: object
                              type: object
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                            minReadySeconds:
                              type: integer
                            name:
                              type: string
                            readinessGates:
                              items:
                                properties:
                                  conditionType:
                                    type: string
                                  polarity:
                                    type: string
                                type: object
                              type: array
                            replicas:
                              type: integer
                            rollout:
                              properties:
                                after:
                                  type: string
                                strategy:
                                  properties:
                                    rollingUpdate:
                                      properties:
                                        maxSurge:
                                          x-kubernetes-int-or-string: true
                                        maxUnavailable:
                                          x-kubernetes-int-or-string: true
                                      type: object
                                    type:
                                      type: string
                                  type: object
                              type: object
                            taints:
                              items:
                                properties:
                                  effect:
                                    type: string
                                  key:
                                    type: string
                                  propagation:
                                    type: string
                                  value:
                                    type: string
                                type: object
                              type: array
                            variables:
                              properties:
                                overrides:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                  type: array
                              type: object
                          type: object
                        type: array
                      machinePools:
                        items:
                          properties:
                            class:
                              type: string
                            deletion:
                              properties:
                                nodeDeletionTimeoutSeconds:
                                  format: int32
                                  type: integer
                                nodeDrainTimeoutSeconds:
                                  format: int32
                                  type: integer
                                nodeVolumeDetachTimeoutSeconds:
                                  format: int32
                                  type: integer
                              type: object
                            failureDomains:
                              items:
                                type: string
                              type: array
                            metadata:
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                              type: object
                            minReadySeconds:
                              type: integer
                            name:
                              type: string
                            replicas:
                              type: integer
                            taints:
                              items:
                                properties:
                                  effect:
                                    type: string
                                  key:
                                    type: string
                                  propagation:
                                    type: string
                                  value:
                                    type: string
                                type: object
                              type: array
                            variables:
                              properties:
                                overrides:
                                  items:
                                    properties:
                                      name:
                                        type: string
                                      value:
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                  type: array
                              type: object
                          type: object
                        type: array
                    type: object
                type: object
            type: object
          status:
            description: Where a cluster stands.
            properties:
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Available`.
                      type: string
                  type: object
                type: array
              controlPlane:
                description: The machines of the control plane.
                properties:
                  availableReplicas:
                    description: Those that have been ready for long enough.
                    format: int32
                    type: integer
                  desiredReplicas:
                    description: How many there should be.
                    format: int32
                    type: integer
                  readyReplicas:
                    description: Those whose Node is ready.
                    format: int32
                    type: integer
                  replicas:
                    description: How many there are.
                    format: int32
                    type: integer
                  upToDateReplicas:
                    description: Those that match the spec.
                    format: int32
                    type: integer
                  upgradePlan:
                    description: The versions that they have yet to pass through, in order.
                    items:
                      description: One step of an upgrade.
                      properties:
                        version:
                          description: The version that it leads to.
                          type: string
                      type: object
                    type: array
                  versions:
                    description: The versions that they run.
                    items:
                      description: How many machines run one Kubernetes version.
                      properties:
                        replicas:
                          description: The number of machines.
                          format: int32
                          type: integer
                        version:
                          description: The version.
                          type: string
                      type: object
                    type: array
                type: object
              deprecated:
                description: What only older readers need.
                properties:
                  v1beta1:
                    description: What v1beta1 shows at the top of the status.
                    properties:
                      conditions:
                        description: The state of the object, in the older form.
                        items:
                          description: One statement about an object's state, in the form of Cluster API v1beta1.
                          properties:
                            lastTransitionTime:
                              description: When `status` last changed.
                              type: string
                            message:
                              description: Why, for people.
                              type: string
                            reason:
                              description: Why, for programs.
                              type: string
                            severity:
                              description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                              type: string
                            status:
                              description: "`True`, `False` or `Unknown`."
                              type: string
                            type:
                              description: What the statement is about, such as `Ready`.
                              type: string
                          type: object
                        type: array
                      failureMessage:
                        description: A lasting failure, for people.
                        type: string
                      failureReason:
                        description: A lasting failure, for programs.
                        type: string
                    type: object
                type: object
              failureDomains:
                description: The zones that the cluster spans, sorted by name.
                items:
                  description: A zone that machines can be spread over.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: What else the provider says about it.
                      type: object
                    controlPlane:
                      description: Whether control plane machines may run there.
                      type: boolean
                    name:
                      description: The zone.
                      type: string
                  type: object
                type: array
              initialization:
                description: What has been reached once.
                properties:
                  controlPlaneInitialized:
                    description: Whether the API server has answered.
                    type: boolean
                  infrastructureProvisioned:
                    description: Whether the infrastructure has been made.
                    type: boolean
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              phase:
                description: "`Pending`, `Provisioning`, `Provisioned`, `Deleting`, `Failed` or `Unknown`."
                type: string
              workers:
                description: The machines of all pools.
                properties:
                  availableReplicas:
                    description: Those that have been ready for long enough.
                    format: int32
                    type: integer
                  desiredReplicas:
                    description: How many there should be.
                    format: int32
                    type: integer
                  readyReplicas:
                    description: Those whose Node is ready.
                    format: int32
                    type: integer
                  replicas:
                    description: How many there are.
                    format: int32
                    type: integer
                  upToDateReplicas:
                    description: Those that match the spec.
                    format: int32
                    type: integer
                  upgradePlan:
                    description: The versions that they have yet to pass through, in order.
                    items:
                      description: One step of an upgrade.
                      properties:
                        version:
                          description: The version that it leads to.
                          type: string
                      type: object
                    type: array
                  versions:
                    description: The versions that they run.
                    items:
                      description: How many machines run one Kubernetes version.
                      properties:
                        replicas:
                          description: The number of machines.
                          format: int32
                          type: integer
                        version:
                          description: The version.
                          type: string
                      type: object
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: clusters.eks.services.k8s.aws
spec:
  group: eks.services.k8s.aws
  names:
    categories:
    - kedge
    kind: Cluster
    listKind: ClusterList
    plural: clusters
    singular: cluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.version
      name: VERSION
      type: string
    - jsonPath: .status.status
      name: STATUS
      type: string
    - jsonPath: .status.platformVersion
      name: PLATFORMVERSION
      priority: 1
      type: string
    - jsonPath: .status.endpoint
      name: ENDPOINT
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A Kubernetes control plane that EKS runs.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A Kubernetes control plane that EKS runs.
            properties:
              accessConfig:
                description: How IAM principals get access to the cluster.
                properties:
                  authenticationMode:
                    description: "`CONFIG_MAP`, `API_AND_CONFIG_MAP` or `API`; it only ever moves in that order."
                    type: string
                  bootstrapClusterCreatorAdminPermissions:
                    description: Whether whoever creates the cluster becomes its administrator.
                    type: boolean
                type: object
              bootstrapSelfManagedAddons:
                description: Whether a new cluster comes with unmanaged networking and DNS add-ons.
                type: boolean
              clientRequestToken:
                description: An idempotency token for the create call.
                type: string
              computeConfig:
                description: The nodes of EKS Auto Mode.
                properties:
                  enabled:
                    description: Whether EKS launches nodes by itself.
                    type: boolean
                  nodePools:
                    description: The built-in pools to use, such as `system` and `general-purpose`.
                    items:
                      type: string
                    type: array
                  nodeRoleARN:
                    description: The ARN of the role that those nodes run as.
                    type: string
                type: object
              controlPlaneScalingConfig:
                description: The capacity reserved for the control plane.
                properties:
                  tier:
                    description: "`standard`, or a provisioned tier such as `tier-xl`."
                    type: string
                type: object
              deletionProtection:
                description: Whether EKS refuses to delete the cluster.
                type: boolean
              encryptionConfig:
                description: Encryption of Kubernetes data with a key of your own.
                items:
                  description: Encryption of Kubernetes data.
                  properties:
                    provider:
                      description: The key.
                      properties:
                        keyARN:
                          description: The ARN of the key or of an alias.
                          type: string
                        keyRef:
                          description: The Key object, instead of `keyARN`.
                          properties:
                            from:
                              description: The object that provides the value.
                              properties:
                                name:
                                  description: The object's `metadata.name`.
                                  type: string
                                namespace:
                                  description: The object's namespace, if it is not that of the referring object.
                                  type: string
                              type: object
                          type: object
                      type: object
                    resources:
                      description: "What to encrypt: `secrets`."
                      items:
                        type: string
                      type: array
                  type: object
                type: array
              kubeAPIServerConfig:
                description: Settings of the API server.
                properties:
                  eventTTL:
                    description: How long Events are kept, such as `30m`.
                    type: string
                  serviceNodePortRange:
                    description: The ports that NodePort Services may take.
                    properties:
                      maxPort:
                        description: The last port.
                        format: int64
                        type: integer
                      minPort:
                        description: The first port.
                        format: int64
                        type: integer
                    type: object
                type: object
              kubeControllerManagerConfig:
                description: Settings of the controller manager.
                properties:
                  horizontalPodAutoscalerControllerConfig:
                    description: Settings of the horizontal pod autoscaler.
                    properties:
                      horizontalPodAutoscalerSyncPeriod:
                        description: How often it looks at its metrics, such as `15s`.
                        type: string
                    type: object
                type: object
              kubeSchedulerConfig:
                description: Settings of the scheduler.
                properties:
                  nodeResourcesFit:
                    description: How a node's free resources count in placing a pod.
                    properties:
                      scoringStrategy:
                        description: How nodes that fit are ranked.
                        properties:
                          resources:
                            description: The resources that count.
                            items:
                              description: How much one resource counts in a ranking.
                              properties:
                                name:
                                  description: The resource, such as `cpu`.
                                  type: string
                                weight:
                                  description: Its weight against the others.
                                  format: int64
                                  type: integer
                              type: object
                            type: array
                          type:
                            description: "`LeastAllocated` spreads pods; `MostAllocated` packs them."
                            type: string
                        type: object
                    type: object
                type: object
              kubernetesNetworkConfig:
                description: Addresses and load balancing inside the cluster.
                properties:
                  elasticLoadBalancing:
                    description: Whether EKS Auto Mode provides load balancers.
                    properties:
                      enabled:
                        description: Whether it is on.
                        type: boolean
                    type: object
                  ipFamily:
                    description: "`ipv4` or `ipv6`, for pods and Services."
                    type: string
                  serviceIPv4CIDR:
                    description: The range that Services get their addresses from.
                    type: string
                type: object
              logging:
                description: Which control plane logs go to CloudWatch.
                properties:
                  clusterLogging:
                    description: Sets of logs, each turned on or off.
                    items:
                      description: Turns a set of logs on or off.
                      properties:
                        enabled:
                          description: Whether these logs are sent.
                          type: boolean
                        types:
                          description: Any of `api`, `audit`, `authenticator`, `controllerManager` and `scheduler`.
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                type: object
              name:
                description: The cluster's name in EKS, unique in the account and region.
                type: string
              outpostConfig:
                description: Runs the control plane on an Outpost.
                properties:
                  controlPlaneInstanceType:
                    description: The EC2 instance type of the control plane's machines.
                    type: string
                  controlPlanePlacement:
                    description: How those machines are spread over the hardware.
                    properties:
                      groupName:
                        description: The name of an EC2 placement group.
                        type: string
                    type: object
                  outpostARNs:
                    description: The ARN of the Outpost, as a list.
                    items:
                      type: string
                    type: array
                type: object
              remoteNetworkConfig:
                description: The networks of hybrid nodes outside AWS.
                properties:
                  remoteNodeNetworks:
                    description: Where the nodes have their addresses.
                    items:
                      description: A network outside AWS.
                      properties:
                        cidrs:
                          description: Its address ranges.
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                  remotePodNetworks:
                    description: Where their pods have their addresses.
                    items:
                      description: A network outside AWS.
                      properties:
                        cidrs:
                          description: Its address ranges.
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                type: object
              resourcesVPCConfig:
                description: Where the control plane meets your VPC, and who can reach it.
                properties:
                  endpointPrivateAccess:
                    description: Whether the API server can be reached from inside the VPC.
                    type: boolean
                  endpointPublicAccess:
                    description: Whether the API server can be reached from the internet.
                    type: boolean
                  publicAccessCIDRs:
                    description: The address ranges that may use the public endpoint.
                    items:
                      type: string
                    type: array
                  securityGroupIDs:
                    description: The IDs of extra security groups for the control plane's network interfaces.
                    items:
                      type: string
                    type: array
                  securityGroupRefs:
                    description: The SecurityGroup objects, instead of `securityGroupIDs`.
                    items:
                      description: Stands in for a value that another object provides.
                      properties:
                        from:
                          description: The object that provides the value.
                          properties:
                            name:
                              description: The object's `metadata.name`.
                              type: string
                            namespace:
                              description: The object's namespace, if it is not that of the referring object.
                              type: string
                          type: object
                      type: object
                    type: array
                  subnetIDs:
                    description: The IDs of the subnets for the control plane's network interfaces.
                    items:
                      type: string
                    type: array
                  subnetRefs:
                    description: The Subnet objects, instead of `subnetIDs`.
                    items:
                      description: Stands in for a value that another object provides.
                      properties:
                        from:
                          description: The object that provides the value.
                          properties:
                            name:
                              description: The object's `metadata.name`.
                              type: string
                            namespace:
                              description: The object's namespace, if it is not that of the referring object.
                              type: string
                          type: object
                      type: object
                    type: array
                type: object
              roleARN:
                description: The ARN of the role that the control plane runs as.
                type: string
              roleRef:
                description: The Role object, instead of `roleARN`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              storageConfig:
                description: The storage of EKS Auto Mode.
                properties:
                  blockStorage:
                    description: Whether EKS provides EBS volumes by itself.
                    properties:
                      enabled:
                        description: Whether it is on.
                        type: boolean
                    type: object
                type: object
              tags:
                additionalProperties:
                  type: string
                description: Tags on the cluster.
                type: object
              upgradePolicy:
                description: What happens when the version leaves standard support.
                properties:
                  supportType:
                    description: "`STANDARD` lets AWS upgrade the cluster; `EXTENDED` keeps the version, at a price."
                    type: string
                type: object
              version:
                description: The Kubernetes version, such as `1.33`; if unset, EKS picks one at creation.
                type: string
              zonalShiftConfig:
                description: Whether traffic can be moved out of an impaired availability zone.
                properties:
                  enabled:
                    description: Whether it is on.
                    type: boolean
                type: object
            required:
            - name
            - resourcesVPCConfig
            type: object
          status:
            description: What EKS reports about a cluster.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              certificateAuthority:
                description: What clients trust the API server by.
                properties:
                  data:
                    description: The PEM certificate, in base64.
                    type: string
                type: object
              clusterSecurityGroupID:
                description: The ID of the security group that EKS made for the cluster.
                type: string
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              connectorConfig:
                description: The registration of a cluster that runs outside EKS.
                properties:
                  activationCode:
                    description: The code that the connector registers with.
                    type: string
                  activationExpiry:
                    description: When that code stops working.
                    type: string
                  activationID:
                    description: The ID that goes with the code.
                    type: string
                  provider:
                    description: Who runs the cluster.
                    type: string
                  roleARN:
                    description: The ARN of the role that the connector runs as.
                    type: string
                type: object
              createdAt:
                description: When the cluster was created.
                type: string
              endpoint:
                description: The API server's URL.
                type: string
              health:
                description: What EKS finds wrong with the cluster.
                properties:
                  issues:
                    description: The open issues; none when it is healthy.
                    items:
                      description: One thing that EKS finds wrong.
                      properties:
                        code:
                          description: EKS's name for this kind of issue.
                          type: string
                        message:
                          description: EKS's description of it.
                          type: string
                        resourceIDs:
                          description: The AWS resources concerned.
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                type: object
              id:
                description: The ID of a cluster on an Outpost.
                type: string
              identity:
                description: How the cluster vouches for its service accounts.
                properties:
                  oidc:
                    description: Its OpenID Connect provider.
                    properties:
                      issuer:
                        description: The issuer's URL.
                        type: string
                    type: object
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              platformVersion:
                description: EKS's own revision within the Kubernetes version, such as `eks.4`.
                type: string
              status:
                description: Its state in EKS, such as `ACTIVE`.
                type: string
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.name
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.name)) || !(has(self.spec) && has(self.spec.name)) || self.spec.name == oldSelf.spec.name || size(oldSelf.spec.name) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1_v1beta2
  name: eksconfigs.bootstrap.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: kedge-webhook
          namespace: kedge-system
          path: /kedge/convert
          port: 443
      conversionReviewVersions:
      - v1
  group: bootstrap.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: EKSConfig
    listKind: EKSConfigList
    plural: eksconfigs
    shortNames:
    - eksc
    singular: eksconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .status.dataSecretName
      name: DataSecretName
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: >-
          How nodes with Amazon Linux 2's `bootstrap.sh` join. Any number of pools can
          share it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: >-
              How nodes with Amazon Linux 2's `bootstrap.sh` join. Any number of pools can
              share it.
            properties:
              apiRetryAttempts:
                description: How often the script tries a call to AWS.
                format: int32
                type: integer
              containerRuntime:
                description: The container runtime, such as `containerd`.
                type: string
              dnsClusterIP:
                description: The address of the cluster's DNS Service.
                type: string
              dockerConfigJson:
                description: The content of Docker's `daemon.json`.
                type: string
              kubeletExtraArgs:
                additionalProperties:
                  type: string
                description: Flags of the kubelet, without their dashes.
                type: object
              pauseContainer:
                description: Where the pause image comes from.
                properties:
                  accountNumber:
                    description: The account of its registry.
                    type: string
                  version:
                    description: Its tag.
                    type: string
                required:
                - accountNumber
                - version
                type: object
              serviceIPV6Cidr:
                description: The IPv6 range of the cluster's Services.
                type: string
              useMaxPods:
                description: >-
                  Whether the number of pods is limited to what the instance type has addresses
                  for.
                type: boolean
            type: object
          status:
            description: Where an EKSConfig stands.
            properties:
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              dataSecretName:
                description: The Secret that holds the user data, if there is one.
                type: string
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              ready:
                description: Whether user data can be made from it.
                type: boolean
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .status.dataSecretName
      name: DataSecretName
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: >-
          How nodes with Amazon Linux 2's `bootstrap.sh` join. Any number of pools can
          share it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: >-
              How nodes with Amazon Linux 2's `bootstrap.sh` join. Any number of pools can
              share it.
            properties:
              apiRetryAttempts:
                description: How often the script tries a call to AWS.
                format: int32
                type: integer
              boostrapCommandOverride:
                description: A command to run in place of the script. The spelling is upstream's.
                type: string
              containerRuntime:
                description: The container runtime, such as `containerd`.
                type: string
              diskSetup:
                description: Partitions and file systems to make.
                properties:
                  filesystems:
                    description: The file systems.
                    items:
                      description: A file system to make.
                      properties:
                        device:
                          description: The device.
                          type: string
                        extraOpts:
                          description: Further arguments of `mkfs`.
                          items:
                            type: string
                          type: array
                        filesystem:
                          description: Its type, such as `ext4`.
                          type: string
                        label:
                          description: Its label.
                          type: string
                        overwrite:
                          description: Whether one that exists is replaced.
                          type: boolean
                        partition:
                          description: "The partition: a number, `auto`, `any` or `none`."
                          type: string
                      required:
                      - device
                      - filesystem
                      - label
                      type: object
                    type: array
                  partitions:
                    description: The partition tables.
                    items:
                      description: A partition table to make.
                      properties:
                        device:
                          description: The device.
                          type: string
                        layout:
                          description: Whether one partition spans the device.
                          type: boolean
                        overwrite:
                          description: Whether a table that exists is replaced.
                          type: boolean
                        tableType:
                          description: "`mbr`, the default, or `gpt`."
                          type: string
                      required:
                      - device
                      - layout
                      type: object
                    type: array
                type: object
              dnsClusterIP:
                description: The address of the cluster's DNS Service.
                type: string
              dockerConfigJson:
                description: The content of Docker's `daemon.json`.
                type: string
              files:
                description: Files to write.
                items:
                  description: A file to write on a node.
                  properties:
                    append:
                      description: Whether the content is added to a file that exists.
                      type: boolean
                    content:
                      description: The content.
                      type: string
                    contentFrom:
                      description: Where the content comes from, instead of `content`.
                      properties:
                        secret:
                          description: The Secret, which is in the same namespace.
                          properties:
                            key:
                              description: The key in its `data`.
                              type: string
                            name:
                              description: Its `metadata.name`.
                              type: string
                          required:
                          - key
                          - name
                          type: object
                      required:
                      - secret
                      type: object
                    encoding:
                      description: "How the content is encoded: `base64`, `gzip` or `gzip+base64`."
                      type: string
                    owner:
                      description: The owner, such as `root:root`.
                      type: string
                    path:
                      description: The absolute path.
                      type: string
                    permissions:
                      description: The mode in octal, such as `"0640"`.
                      type: string
                  required:
                  - path
                  type: object
                type: array
              kubeletExtraArgs:
                additionalProperties:
                  type: string
                description: Flags of the kubelet, without their dashes.
                type: object
              mounts:
                description: Mounts, each as the fields of a line of `fstab`.
                items:
                  items:
                    type: string
                  type: array
                type: array
              ntp:
                description: The time service.
                properties:
                  enabled:
                    description: Whether it runs.
                    type: boolean
                  servers:
                    description: The servers that it asks.
                    items:
                      type: string
                    type: array
                type: object
              pauseContainer:
                description: Where the pause image comes from.
                properties:
                  accountNumber:
                    description: The account of its registry.
                    type: string
                  version:
                    description: Its tag.
                    type: string
                required:
                - accountNumber
                - version
                type: object
              postBootstrapCommands:
                description: Commands to run after the script.
                items:
                  type: string
                type: array
              preBootstrapCommands:
                description: Commands to run before the script.
                items:
                  type: string
                type: array
              serviceIPV6Cidr:
                description: The IPv6 range of the cluster's Services.
                type: string
              useMaxPods:
                description: >-
                  Whether the number of pods is limited to what the instance type has addresses
                  for.
                type: boolean
              users:
                description: Users to add.
                items:
                  description: A user to add on a node.
                  properties:
                    gecos:
                      description: The full name.
                      type: string
                    groups:
                      description: Further groups, with commas between them.
                      type: string
                    homeDir:
                      description: The home directory.
                      type: string
                    inactive:
                      description: Whether the account is disabled.
                      type: boolean
                    lockPassword:
                      description: Whether logging in with a password is disabled.
                      type: boolean
                    name:
                      description: The login name.
                      type: string
                    passwd:
                      description: The hash of the password.
                      type: string
                    passwdFrom:
                      description: Where the hash comes from, instead of `passwd`.
                      properties:
                        secret:
                          description: The Secret, which is in the same namespace.
                          properties:
                            key:
                              description: The key in its `data`.
                              type: string
                            name:
                              description: Its `metadata.name`.
                              type: string
                          required:
                          - key
                          - name
                          type: object
                      required:
                      - secret
                      type: object
                    primaryGroup:
                      description: The primary group.
                      type: string
                    shell:
                      description: The login shell.
                      type: string
                    sshAuthorizedKeys:
                      description: Public keys that may log in.
                      items:
                        type: string
                      type: array
                    sudo:
                      description: A rule of `sudoers`.
                      type: string
                  required:
                  - name
                  type: object
                type: array
            type: object
          status:
            description: Where an EKSConfig stands.
            properties:
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              dataSecretName:
                description: The Secret that holds the user data, if there is one.
                type: string
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              ready:
                description: Whether user data can be made from it.
                type: boolean
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1_v1beta2
  name: eksconfigtemplates.bootstrap.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: kedge-webhook
          namespace: kedge-system
          path: /kedge/convert
          port: 443
      conversionReviewVersions:
      - v1
  group: bootstrap.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: EKSConfigTemplate
    listKind: EKSConfigTemplateList
    plural: eksconfigtemplates
    shortNames:
    - eksct
    singular: eksconfigtemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: What the EKSConfigs of a MachineDeployment or MachineSet are copied from.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What the EKSConfigs of a MachineDeployment or MachineSet are copied from.
            properties:
              template:
                description: What is copied. It may be empty.
                properties:
                  spec:
                    description: Its spec.
                    properties:
                      apiRetryAttempts:
                        description: How often the script tries a call to AWS.
                        format: int32
                        type: integer
                      containerRuntime:
                        description: The container runtime, such as `containerd`.
                        type: string
                      dnsClusterIP:
                        description: The address of the cluster's DNS Service.
                        type: string
                      dockerConfigJson:
                        description: The content of Docker's `daemon.json`.
                        type: string
                      kubeletExtraArgs:
                        additionalProperties:
                          type: string
                        description: Flags of the kubelet, without their dashes.
                        type: object
                      pauseContainer:
                        description: Where the pause image comes from.
                        properties:
                          accountNumber:
                            description: The account of its registry.
                            type: string
                          version:
                            description: Its tag.
                            type: string
                        required:
                        - accountNumber
                        - version
                        type: object
                      serviceIPV6Cidr:
                        description: The IPv6 range of the cluster's Services.
                        type: string
                      useMaxPods:
                        description: >-
                          Whether the number of pods is limited to what the instance type has addresses
                          for.
                        type: boolean
                    type: object
                type: object
            required:
            - template
            type: object
          status:
            description: Where a template stands. It has only Kedge's summary.
            properties:
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: What the EKSConfigs of a MachineDeployment or MachineSet are copied from.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What the EKSConfigs of a MachineDeployment or MachineSet are copied from.
            properties:
              template:
                description: What is copied. It may be empty.
                properties:
                  spec:
                    description: Its spec.
                    properties:
                      apiRetryAttempts:
                        description: How often the script tries a call to AWS.
                        format: int32
                        type: integer
                      boostrapCommandOverride:
                        description: A command to run in place of the script. The spelling is upstream's.
                        type: string
                      containerRuntime:
                        description: The container runtime, such as `containerd`.
                        type: string
                      diskSetup:
                        description: Partitions and file systems to make.
                        properties:
                          filesystems:
                            description: The file systems.
                            items:
                              description: A file system to make.
                              properties:
                                device:
                                  description: The device.
                                  type: string
                                extraOpts:
                                  description: Further arguments of `mkfs`.
                                  items:
                                    type: string
                                  type: array
                                filesystem:
                                  description: Its type, such as `ext4`.
                                  type: string
                                label:
                                  description: Its label.
                                  type: string
                                overwrite:
                                  description: Whether one that exists is replaced.
                                  type: boolean
                                partition:
                                  description: "The partition: a number, `auto`, `any` or `none`."
                                  type: string
                              required:
                              - device
                              - filesystem
                              - label
                              type: object
                            type: array
                          partitions:
                            description: The partition tables.
                            items:
                              description: A partition table to make.
                              properties:
                                device:
                                  description: The device.
                                  type: string
                                layout:
                                  description: Whether one partition spans the device.
                                  type: boolean
                                overwrite:
                                  description: Whether a table that exists is replaced.
                                  type: boolean
                                tableType:
                                  description: "`mbr`, the default, or `gpt`."
                                  type: string
                              required:
                              - device
                              - layout
                              type: object
                            type: array
                        type: object
                      dnsClusterIP:
                        description: The address of the cluster's DNS Service.
                        type: string
                      dockerConfigJson:
                        description: The content of Docker's `daemon.json`.
                        type: string
                      files:
                        description: Files to write.
                        items:
                          description: A file to write on a node.
                          properties:
                            append:
                              description: Whether the content is added to a file that exists.
                              type: boolean
                            content:
                              description: The content.
                              type: string
                            contentFrom:
                              description: Where the content comes from, instead of `content`.
                              properties:
                                secret:
                                  description: The Secret, which is in the same namespace.
                                  properties:
                                    key:
                                      description: The key in its `data`.
                                      type: string
                                    name:
                                      description: Its `metadata.name`.
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secret
                              type: object
                            encoding:
                              description: "How the content is encoded: `base64`, `gzip` or `gzip+base64`."
                              type: string
                            owner:
                              description: The owner, such as `root:root`.
                              type: string
                            path:
                              description: The absolute path.
                              type: string
                            permissions:
                              description: The mode in octal, such as `"0640"`.
                              type: string
                          required:
                          - path
                          type: object
                        type: array
                      kubeletExtraArgs:
                        additionalProperties:
                          type: string
                        description: Flags of the kubelet, without their dashes.
                        type: object
                      mounts:
                        description: Mounts, each as the fields of a line of `fstab`.
                        items:
                          items:
                            type: string
                          type: array
                        type: array
                      ntp:
                        description: The time service.
                        properties:
                          enabled:
                            description: Whether it runs.
                            type: boolean
                          servers:
                            description: The servers that it asks.
                            items:
                              type: string
                            type: array
                        type: object
                      pauseContainer:
                        description: Where the pause image comes from.
                        properties:
                          accountNumber:
                            description: The account of its registry.
                            type: string
                          version:
                            description: Its tag.
                            type: string
                        required:
                        - accountNumber
                        - version
                        type: object
                      postBootstrapCommands:
                        description: Commands to run after the script.
                        items:
                          type: string
                        type: array
                      preBootstrapCommands:
                        description: Commands to run before the script.
                        items:
                          type: string
                        type: array
                      serviceIPV6Cidr:
                        description: The IPv6 range of the cluster's Services.
                        type: string
                      useMaxPods:
                        description: >-
                          Whether the number of pods is limited to what the instance type has addresses
                          for.
                        type: boolean
                      users:
                        description: Users to add.
                        items:
                          description: A user to add on a node.
                          properties:
                            gecos:
                              description: The full name.
                              type: string
                            groups:
                              description: Further groups, with commas between them.
                              type: string
                            homeDir:
                              description: The home directory.
                              type: string
                            inactive:
                              description: Whether the account is disabled.
                              type: boolean
                            lockPassword:
                              description: Whether logging in with a password is disabled.
                              type: boolean
                            name:
                              description: The login name.
                              type: string
                            passwd:
                              description: The hash of the password.
                              type: string
                            passwdFrom:
                              description: Where the hash comes from, instead of `passwd`.
                              properties:
                                secret:
                                  description: The Secret, which is in the same namespace.
                                  properties:
                                    key:
                                      description: The key in its `data`.
                                      type: string
                                    name:
                                      description: Its `metadata.name`.
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secret
                              type: object
                            primaryGroup:
                              description: The primary group.
                              type: string
                            shell:
                              description: The login shell.
                              type: string
                            sshAuthorizedKeys:
                              description: Public keys that may log in.
                              items:
                                type: string
                              type: array
                            sudo:
                              description: A rule of `sudoers`.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                type: object
            required:
            - template
            type: object
          status:
            description: Where a template stands. It has only Kedge's summary.
            properties:
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: fargateprofiles.eks.services.k8s.aws
spec:
  group: eks.services.k8s.aws
  names:
    categories:
    - kedge
    kind: FargateProfile
    listKind: FargateProfileList
    plural: fargateprofiles
    singular: fargateprofile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: CLUSTER
      type: string
    - jsonPath: .status.status
      name: STATUS
      type: string
    - jsonPath: .spec.podExecutionRoleARN
      name: PODEXECUTIONROLEARN
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Says which of a cluster's pods run on Fargate. Only its tags can change.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Says which of a cluster's pods run on Fargate. Only its tags can change.
            properties:
              clientRequestToken:
                description: An idempotency token for the create call.
                type: string
              clusterName:
                description: The cluster's name in EKS.
                type: string
              clusterRef:
                description: The Cluster object, instead of `clusterName`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              name:
                description: The profile's name in its cluster.
                type: string
              podExecutionRoleARN:
                description: The role with which Fargate joins the cluster and pulls images.
                type: string
              podExecutionRoleRef:
                description: The Role object, instead of `podExecutionRoleARN`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              selectors:
                description: A pod runs on Fargate if it matches one of these. There may be five.
                items:
                  description: Picks pods.
                  properties:
                    labels:
                      additionalProperties:
                        type: string
                      description: Labels, all of which a pod must have.
                      type: object
                    namespace:
                      description: The pod's namespace, in which `*` and `?` are wildcards.
                      type: string
                  type: object
                type: array
              subnetRefs:
                description: Subnet objects, instead of `subnets`.
                items:
                  description: Stands in for a value that another object provides.
                  properties:
                    from:
                      description: The object that provides the value.
                      properties:
                        name:
                          description: The object's `metadata.name`.
                          type: string
                        namespace:
                          description: The object's namespace, if it is not that of the referring object.
                          type: string
                      type: object
                  type: object
                type: array
              subnets:
                description: The private subnets that pods run in; if unset, the cluster's.
                items:
                  type: string
                type: array
              tags:
                additionalProperties:
                  type: string
                description: Tags on the profile.
                type: object
            required:
            - name
            type: object
          status:
            description: What EKS reports about a Fargate profile.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createdAt:
                description: When the profile was created.
                type: string
              health:
                description: What EKS finds wrong with it.
                properties:
                  issues:
                    description: The open issues; none when it is healthy.
                    items:
                      description: One thing that EKS finds wrong.
                      properties:
                        code:
                          description: EKS's name for this kind of issue.
                          type: string
                        message:
                          description: EKS's description of it.
                          type: string
                        resourceIDs:
                          description: The AWS resources concerned.
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              status:
                description: Its state in EKS, such as `ACTIVE`.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: fieldexports.services.k8s.aws
spec:
  group: services.k8s.aws
  names:
    categories:
    - kedge
    kind: FieldExport
    listKind: FieldExportList
    plural: fieldexports
    singular: fieldexport
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Keeps one key of a ConfigMap or Secret equal to a field of another object.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Keeps one key of a ConfigMap or Secret equal to a field of another object.
            properties:
              from:
                description: The field to read.
                properties:
                  path:
                    description: "The way to the field, as jq spells it: `.status.ackResourceMetadata.arn`."
                    type: string
                  resource:
                    description: The object, which is in the export's own namespace.
                    properties:
                      group:
                        description: Its API group, such as `iam.services.k8s.aws`.
                        type: string
                      kind:
                        description: Its kind, such as `Role`.
                        type: string
                      name:
                        description: Its `metadata.name`.
                        type: string
                    required:
                    - group
                    - kind
                    - name
                    type: object
                required:
                - path
                - resource
                type: object
              to:
                description: The key to write.
                properties:
                  key:
                    description: The key in its `data`; the export's `<namespace>.<name>` if unset.
                    type: string
                  kind:
                    description: "`configmap` or `secret`."
                    enum:
                    - configmap
                    - secret
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                  namespace:
                    description: Its namespace, if it is not that of the export.
                    type: string
                required:
                - kind
                - name
                type: object
            required:
            - from
            - to
            type: object
          status:
            description: Where an export stands.
            properties:
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: groups.iam.services.k8s.aws
spec:
  group: iam.services.k8s.aws
  names:
    categories:
    - kedge
    kind: Group
    listKind: GroupList
    plural: groups
    singular: group
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: An IAM group and its policies. Who is a member is left to others.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: An IAM group and its policies. Who is a member is left to others.
            properties:
              inlinePolicies:
                additionalProperties:
                  type: string
                description: "Policies that live inside the group: JSON text by policy name."
                type: object
              name:
                description: The group's name in IAM, unique in the account.
                type: string
              path:
                description: The folder-like prefix in the group's ARN; `/` if unset.
                type: string
              policies:
                description: The ARNs of the managed policies to attach.
                items:
                  type: string
                type: array
              policyRefs:
                description: The Policy objects to attach, in addition to `policies`.
                items:
                  description: Stands in for a value that another object provides.
                  properties:
                    from:
                      description: The object that provides the value.
                      properties:
                        name:
                          description: The object's `metadata.name`.
                          type: string
                        namespace:
                          description: The object's namespace, if it is not that of the referring object.
                          type: string
                      type: object
                  type: object
                type: array
            required:
            - name
            type: object
          status:
            description: What IAM reports about a group.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createDate:
                description: When the group was created.
                type: string
              groupID:
                description: IAM's ID, which differs when a group is made again under the same name.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: identityproviderconfigs.eks.services.k8s.aws
spec:
  group: eks.services.k8s.aws
  names:
    categories:
    - kedge
    kind: IdentityProviderConfig
    listKind: IdentityProviderConfigList
    plural: identityproviderconfigs
    singular: identityproviderconfig
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Makes a cluster accept the tokens of an OpenID Connect provider.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Makes a cluster accept the tokens of an OpenID Connect provider.
            properties:
              clusterName:
                description: The cluster's name in EKS.
                type: string
              clusterRef:
                description: The Cluster object, instead of `clusterName`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              oidc:
                description: The provider, and how its tokens are read.
                properties:
                  clientID:
                    description: The audience that a token must have.
                    type: string
                  groupsClaim:
                    description: The claim that lists a user's groups.
                    type: string
                  groupsPrefix:
                    description: Is put before each group's name.
                    type: string
                  identityProviderConfigName:
                    description: The configuration's name in its cluster.
                    type: string
                  issuerURL:
                    description: The provider's public `https://` URL, as its tokens give it.
                    type: string
                  requiredClaims:
                    additionalProperties:
                      type: string
                    description: Claims that a token must have, with their values.
                    type: object
                  usernameClaim:
                    description: The claim that names the user; `sub` if unset.
                    type: string
                  usernamePrefix:
                    description: Is put before each user's name; `-` for nothing.
                    type: string
                type: object
              tags:
                additionalProperties:
                  type: string
                description: Tags on the configuration.
                type: object
            required:
            - oidc
            type: object
          status:
            description: What EKS reports about an identity provider.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              status:
                description: Its state in EKS, such as `ACTIVE`.
                type: string
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.clusterName
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.clusterName)) || !(has(self.spec) && has(self.spec.clusterName)) || self.spec.clusterName == oldSelf.spec.clusterName || size(oldSelf.spec.clusterName) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.oidc
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.oidc)) || !(has(self.spec) && has(self.spec.oidc)) || self.spec.oidc == oldSelf.spec.oidc || !(has(oldSelf.spec.oidc.clientID) || has(oldSelf.spec.oidc.groupsClaim) || has(oldSelf.spec.oidc.groupsPrefix) || has(oldSelf.spec.oidc.identityProviderConfigName) || has(oldSelf.spec.oidc.issuerURL) || has(oldSelf.spec.oidc.requiredClaims) || has(oldSelf.spec.oidc.usernameClaim) || has(oldSelf.spec.oidc.usernamePrefix)) || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: instanceprofiles.iam.services.k8s.aws
spec:
  group: iam.services.k8s.aws
  names:
    categories:
    - kedge
    kind: InstanceProfile
    listKind: InstanceProfileList
    plural: instanceprofiles
    singular: instanceprofile
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: What hands a role to EC2 instances.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What hands a role to EC2 instances.
            properties:
              name:
                description: The profile's name in IAM, unique in the account.
                type: string
              path:
                description: The folder-like prefix in the profile's ARN; `/` if unset.
                type: string
              role:
                description: The name of the one role that it holds.
                type: string
              roleRef:
                description: The Role object that it holds, instead of `role`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              tags:
                description: Tags on the profile.
                items:
                  description: A tag on an IAM resource.
                  properties:
                    key:
                      description: The tag's name.
                      type: string
                    value:
                      description: The tag's value.
                      type: string
                  type: object
                type: array
            required:
            - name
            type: object
          status:
            description: What IAM reports about an instance profile.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createDate:
                description: When the profile was created.
                type: string
              instanceProfileID:
                description: IAM's ID, which differs when a profile is made again under the same name.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.path
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.path)) || !(has(self.spec) && has(self.spec.path)) || self.spec.path == oldSelf.spec.path || size(oldSelf.spec.path) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: machinedeployments.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: kedge-webhook
          namespace: kedge-system
          path: /kedge/convert
          port: 443
      conversionReviewVersions:
      - v1
  group: cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: MachineDeployment
    listKind: MachineDeploymentList
    plural: machinedeployments
    shortNames:
    - md
    singular: machinedeployment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .spec.replicas
      name: Desired
      priority: 1
      type: integer
    - jsonPath: .status.replicas
      name: Replicas
      type: integer
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.updatedReplicas
      name: Updated
      type: integer
    - jsonPath: .status.unavailableReplicas
      name: Unavailable
      type: integer
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.template.spec.version
      name: Version
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Keeps a number of like Machines, and replaces them when their template changes.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Keeps a number of like Machines, and replaces them when their template changes.
            properties:
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              machineNamingStrategy:
                description: How its machines are named.
                properties:
                  template:
                    description: >-
                      Text with `{{ .random }}`, and perhaps `{{ .cluster.name }}` or `{{
                      .machineSet.name }}`.
                    type: string
                type: object
              minReadySeconds:
                description: How long it must be ready to count as available.
                format: int32
                type: integer
              paused:
                description: Whether rollouts are held. It still scales.
                type: boolean
              progressDeadlineSeconds:
                description: Kept, but not in the stored version.
                type: integer
              replicas:
                description: How many machines there should be; 1 if unset.
                format: int32
                type: integer
              revisionHistoryLimit:
                description: Kept, but not in the stored version.
                type: integer
              rolloutAfter:
                description: Once this time has come, machines from before it are outdated.
                format: date-time
                type: string
              selector:
                description: Picks its machines. It must match the template's labels, and may be empty.
                properties:
                  matchExpressions:
                    description: Requirements with an operator.
                    items:
                      description: A requirement on one label.
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                          type: string
                        values:
                          description: The values, for `In` and `NotIn`.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must have exactly these values.
                    nullable: true
                    type: object
                type: object
              strategy:
                description: How they are replaced.
                properties:
                  remediation:
                    description: How unhealthy machines are replaced.
                    properties:
                      maxInFlight:
                        description: How many at once, as a number or a percentage; all if unset.
                        x-kubernetes-int-or-string: true
                    type: object
                  rollingUpdate:
                    description: The pace of `RollingUpdate`.
                    properties:
                      deletePolicy:
                        description: "`Random`, the default, `Newest` or `Oldest`."
                        type: string
                      maxSurge:
                        description: How many extra machines there may be, as a number or a percentage; 1 if unset.
                        x-kubernetes-int-or-string: true
                      maxUnavailable:
                        description: How many may be unavailable, as a number or a percentage; 0 if unset.
                        x-kubernetes-int-or-string: true
                    type: object
                  type:
                    description: "`RollingUpdate`, the default, or `OnDelete`, to replace those that you delete."
                    type: string
                type: object
              template:
                description: What its machines look like.
                properties:
                  metadata:
                    description: Their labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels.
                        type: object
                    type: object
                  spec:
                    description: Their spec.
                    properties:
                      bootstrap:
                        description: Where its user data comes from.
                        properties:
                          configRef:
                            description: The bootstrap config. It wins over `dataSecretName`.
                            properties:
                              apiVersion:
                                description: Its `group/version`. Only the group counts.
                                type: string
                              fieldPath:
                                description: Kept, but not in the stored version.
                                type: string
                              kind:
                                description: Its kind.
                                type: string
                              name:
                                description: Its `metadata.name`.
                                type: string
                              namespace:
                                description: Kept, but not in the stored version.
                                type: string
                              resourceVersion:
                                description: Kept, but not in the stored version.
                                type: string
                              uid:
                                description: Kept, but not in the stored version.
                                type: string
                            type: object
                            x-kubernetes-map-type: atomic
                          dataSecretName:
                            description: A Secret that holds the user data under the key `value`.
                            type: string
                        type: object
                      clusterName:
                        description: The Cluster object that it belongs to.
                        type: string
                      failureDomain:
                        description: The zone that it runs in.
                        type: string
                      infrastructureRef:
                        description: The provider's object that stands for it.
                        properties:
                          apiVersion:
                            description: Its `group/version`. Only the group counts.
                            type: string
                          fieldPath:
                            description: Kept, but not in the stored version.
                            type: string
                          kind:
                            description: Its kind.
                            type: string
                          name:
                            description: Its `metadata.name`.
                            type: string
                          namespace:
                            description: Kept, but not in the stored version.
                            type: string
                          resourceVersion:
                            description: Kept, but not in the stored version.
                            type: string
                          uid:
                            description: Kept, but not in the stored version.
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      nodeDeletionTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      nodeDrainTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      nodeVolumeDetachTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      providerID:
                        description: The provider's ID for it, as its Node has it.
                        type: string
                      readinessGates:
                        description: Further conditions that must hold for it to be ready.
                        items:
                          description: A further condition that counts towards being available or ready.
                          properties:
                            conditionType:
                              description: The type of the condition.
                              type: string
                            polarity:
                              description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                              type: string
                          required:
                          - conditionType
                          type: object
                        type: array
                      taints:
                        description: Taints on its Node.
                        items:
                          description: A taint on a machine's Node.
                          properties:
                            effect:
                              description: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."
                              type: string
                            key:
                              description: The key.
                              type: string
                            propagation:
                              description: "`Always` to keep it there, or `OnInitialization` to set it once."
                              type: string
                            value:
                              description: The value.
                              type: string
                          required:
                          - effect
                          - key
                          - propagation
                          type: object
                        type: array
                      version:
                        description: Its Kubernetes version, such as `v1.33.0`.
                        type: string
                    required:
                    - bootstrap
                    - clusterName
                    - infrastructureRef
                    type: object
                type: object
            required:
            - clusterName
            - template
            type: object
          status:
            description: Where a deployment stands.
            properties:
              availableReplicas:
                description: The machines that have been ready for long enough.
                format: int32
                type: integer
              conditions:
                description: The state of the object, in the older form.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              phase:
                description: "`ScalingUp`, `ScalingDown`, `Running`, `Failed` or `Unknown`."
                type: string
              readyReplicas:
                description: The machines whose Node is ready.
                format: int32
                type: integer
              replicas:
                description: How many machines there are.
                format: int32
                type: integer
              selector:
                description: The selector as text, for autoscalers.
                type: string
              unavailableReplicas:
                description: The machines that are wanted and not yet available.
                format: int32
                type: integer
              updatedReplicas:
                description: The machines that match the spec.
                format: int32
                type: integer
              v1beta2:
                properties:
                  availableReplicas:
                    description: The machines that have been ready for long enough.
                    format: int32
                    type: integer
                  conditions:
                    description: The state of the object, in the form that other tools read.
                    items:
                      description: One statement about an object's state, in the form that Kubernetes itself uses.
                      properties:
                        lastTransitionTime:
                          description: When `status` last changed.
                          type: string
                        message:
                          description: Why, for people.
                          type: string
                        observedGeneration:
                          description: The `metadata.generation` that the statement is about.
                          format: int64
                          type: integer
                        reason:
                          description: Why, for programs.
                          type: string
                        status:
                          description: "`True`, `False` or `Unknown`."
                          type: string
                        type:
                          description: What the statement is about, such as `Available`.
                          type: string
                      type: object
                    type: array
                  readyReplicas:
                    description: The machines that are ready.
                    format: int32
                    type: integer
                  upToDateReplicas:
                    description: The machines that match the spec.
                    format: int32
                    type: integer
                type: object
              versions:
                description: The versions that its machines run.
                items:
                  description: How many machines run one Kubernetes version.
                  properties:
                    replicas:
                      description: The number of machines.
                      format: int32
                      type: integer
                    version:
                      description: The version.
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: false
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .status.conditions[?(@.type=="Available")].status
      name: Available
      type: string
    - jsonPath: .spec.replicas
      name: Desired
      type: integer
    - jsonPath: .status.replicas
      name: Current
      type: integer
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.availableReplicas
      name: Available
      type: integer
    - jsonPath: .status.upToDateReplicas
      name: Up-to-date
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Paused")].status
      name: Paused
      priority: 1
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.template.spec.version
      name: Version
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Keeps a number of like Machines, and replaces them when their template changes.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Keeps a number of like Machines, and replaces them when their template changes.
            properties:
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              deletion:
                description: Which machines go first.
                properties:
                  order:
                    description: "`Random`, the default, `Newest` or `Oldest`."
                    type: string
                type: object
              machineNaming:
                description: How its machines are named.
                properties:
                  template:
                    description: >-
                      Text with `{{ .random }}`, and perhaps `{{ .cluster.name }}` or `{{
                      .machineSet.name }}`.
                    type: string
                type: object
              paused:
                description: Whether rollouts are held. It still scales.
                type: boolean
              remediation:
                description: How unhealthy machines are replaced.
                properties:
                  maxInFlight:
                    description: How many at once, as a number or a percentage; all if unset.
                    x-kubernetes-int-or-string: true
                type: object
              replicas:
                description: How many machines there should be; 1 if unset.
                format: int32
                type: integer
              rollout:
                description: When and how outdated machines are replaced.
                properties:
                  after:
                    description: Once this time has come, machines from before it are outdated.
                    format: date-time
                    type: string
                  strategy:
                    description: How they are replaced.
                    properties:
                      rollingUpdate:
                        description: The pace of `RollingUpdate`.
                        properties:
                          maxSurge:
                            description: How many extra machines there may be, as a number or a percentage; 1 if unset.
                            x-kubernetes-int-or-string: true
                          maxUnavailable:
                            description: How many may be unavailable, as a number or a percentage; 0 if unset.
                            x-kubernetes-int-or-string: true
                        type: object
                      type:
                        description: "`RollingUpdate`, the default, or `OnDelete`, to replace those that you delete."
                        type: string
                    type: object
                type: object
              selector:
                description: Picks its machines. It must match the template's labels, and may be empty.
                properties:
                  matchExpressions:
                    description: Requirements with an operator.
                    items:
                      description: A requirement on one label.
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                          type: string
                        values:
                          description: The values, for `In` and `NotIn`.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must have exactly these values.
                    nullable: true
                    type: object
                type: object
              template:
                description: What its machines look like.
                properties:
                  metadata:
                    description: Their labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels.
                        type: object
                    type: object
                  spec:
                    description: Their spec.
                    properties:
                      bootstrap:
                        description: Where its user data comes from.
                        properties:
                          configRef:
                            description: The bootstrap config. It wins over `dataSecretName`.
                            properties:
                              apiGroup:
                                description: Its API group.
                                type: string
                              kind:
                                description: Its kind.
                                type: string
                              name:
                                description: Its `metadata.name`.
                                type: string
                            type: object
                          dataSecretName:
                            description: A Secret that holds the user data under the key `value`.
                            type: string
                        type: object
                      clusterName:
                        description: The Cluster object that it belongs to.
                        type: string
                      deletion:
                        description: How long each step of its removal may take.
                        properties:
                          nodeDeletionTimeoutSeconds:
                            description: Deleting its Node.
                            format: int32
                            type: integer
                          nodeDrainTimeoutSeconds:
                            description: Draining its Node.
                            format: int32
                            type: integer
                          nodeVolumeDetachTimeoutSeconds:
                            description: Waiting for its volumes to detach.
                            format: int32
                            type: integer
                        type: object
                      failureDomain:
                        description: The zone that it runs in.
                        type: string
                      infrastructureRef:
                        description: The provider's object that stands for it.
                        properties:
                          apiGroup:
                            description: Its API group.
                            type: string
                          kind:
                            description: Its kind.
                            type: string
                          name:
                            description: Its `metadata.name`.
                            type: string
                        type: object
                      minReadySeconds:
                        description: How long it must be ready to count as available.
                        format: int32
                        type: integer
                      providerID:
                        description: The provider's ID for it, as its Node has it.
                        type: string
                      readinessGates:
                        description: Further conditions that must hold for it to be ready.
                        items:
                          description: A further condition that counts towards being available or ready.
                          properties:
                            conditionType:
                              description: The type of the condition.
                              type: string
                            polarity:
                              description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                              type: string
                          required:
                          - conditionType
                          type: object
                        type: array
                      taints:
                        description: Taints on its Node.
                        items:
                          description: A taint on a machine's Node.
                          properties:
                            effect:
                              description: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."
                              type: string
                            key:
                              description: The key.
                              type: string
                            propagation:
                              description: "`Always` to keep it there, or `OnInitialization` to set it once."
                              type: string
                            value:
                              description: The value.
                              type: string
                          required:
                          - effect
                          - key
                          - propagation
                          type: object
                        type: array
                      version:
                        description: Its Kubernetes version, such as `v1.33.0`.
                        type: string
                    required:
                    - bootstrap
                    - clusterName
                    - infrastructureRef
                    type: object
                type: object
            required:
            - clusterName
            - template
            type: object
          status:
            description: Where a deployment stands.
            properties:
              availableReplicas:
                description: The machines that have been ready for long enough.
                format: int32
                type: integer
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Available`.
                      type: string
                  type: object
                type: array
              deprecated:
                description: What only older readers need.
                properties:
                  v1beta1:
                    description: What v1beta1 shows at the top of the status.
                    properties:
                      availableReplicas:
                        description: The machines that have been ready for long enough.
                        format: int32
                        type: integer
                      conditions:
                        description: The state of the object, in the older form.
                        items:
                          description: One statement about an object's state, in the form of Cluster API v1beta1.
                          properties:
                            lastTransitionTime:
                              description: When `status` last changed.
                              type: string
                            message:
                              description: Why, for people.
                              type: string
                            reason:
                              description: Why, for programs.
                              type: string
                            severity:
                              description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                              type: string
                            status:
                              description: "`True`, `False` or `Unknown`."
                              type: string
                            type:
                              description: What the statement is about, such as `Ready`.
                              type: string
                          type: object
                        type: array
                      readyReplicas:
                        description: The machines whose Node is ready.
                        format: int32
                        type: integer
                      unavailableReplicas:
                        description: The machines that are wanted and not yet available.
                        format: int32
                        type: integer
                      updatedReplicas:
                        description: The machines that match the spec.
                        format: int32
                        type: integer
                    type: object
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              phase:
                description: "`ScalingUp`, `ScalingDown`, `Running`, `Failed` or `Unknown`."
                type: string
              readyReplicas:
                description: The machines that are ready.
                format: int32
                type: integer
              replicas:
                description: How many machines there are.
                format: int32
                type: integer
              selector:
                description: The selector as text, for autoscalers.
                type: string
              upToDateReplicas:
                description: The machines that match the spec.
                format: int32
                type: integer
              versions:
                description: The versions that its machines run.
                items:
                  description: How many machines run one Kubernetes version.
                  properties:
                    replicas:
                      description: The number of machines.
                      format: int32
                      type: integer
                    version:
                      description: The version.
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: machinehealthchecks.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: kedge-webhook
          namespace: kedge-system
          path: /kedge/convert
          port: 443
      conversionReviewVersions:
      - v1
  group: cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: MachineHealthCheck
    listKind: MachineHealthCheckList
    plural: machinehealthchecks
    shortNames:
    - mhc
    - mhcs
    singular: machinehealthcheck
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .status.expectedMachines
      name: ExpectedMachines
      type: integer
    - jsonPath: .spec.maxUnhealthy
      name: MaxUnhealthy
      type: string
    - jsonPath: .status.currentHealthy
      name: CurrentHealthy
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Has unhealthy Machines replaced.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Has unhealthy Machines replaced.
            properties:
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              maxUnhealthy:
                description: The most, as a number or a percentage.
                x-kubernetes-int-or-string: true
              nodeStartupTimeout:
                description: A length of time, such as `90s` or `5m`.
                type: string
              remediationTemplate:
                description: A template for another controller to mend them. Kedge refuses it.
                properties:
                  apiVersion:
                    description: Its `group/version`.
                    type: string
                  fieldPath:
                    description: Kept, but not in the stored version.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                  namespace:
                    description: Kept, but not in the stored version.
                    type: string
                  resourceVersion:
                    description: Kept, but not in the stored version.
                    type: string
                  uid:
                    description: Kept, but not in the stored version.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              selector:
                description: Picks the cluster's machines that it checks.
                properties:
                  matchExpressions:
                    description: Requirements with an operator.
                    items:
                      description: A requirement on one label.
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                          type: string
                        values:
                          description: The values, for `In` and `NotIn`.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must have exactly these values.
                    nullable: true
                    type: object
                type: object
              unhealthyConditions:
                description: Conditions of its Node.
                items:
                  description: A condition that is unhealthy once it has lasted.
                  properties:
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    timeout:
                      description: A length of time, such as `90s` or `5m`.
                      type: string
                    type:
                      description: The type of the condition, such as `Ready`.
                      type: string
                  required:
                  - status
                  - type
                  type: object
                type: array
              unhealthyMachineConditions:
                description: Conditions of the Machine.
                items:
                  description: A condition that is unhealthy once it has lasted.
                  properties:
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    timeout:
                      description: A length of time, such as `90s` or `5m`.
                      type: string
                    type:
                      description: The type of the condition, such as `Ready`.
                      type: string
                  required:
                  - status
                  - type
                  type: object
                type: array
              unhealthyRange:
                description: A range, such as `[1-3]`. It wins over the other field.
                type: string
            required:
            - clusterName
            - selector
            type: object
          status:
            description: What a health check finds.
            properties:
              conditions:
                description: The state of the object, in the older form.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              currentHealthy:
                description: How many of its machines are healthy.
                format: int32
                type: integer
              expectedMachines:
                description: How many machines it checks.
                format: int32
                type: integer
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              remediationsAllowed:
                description: How many more may become unhealthy before replacing stops.
                format: int32
                type: integer
              targets:
                description: The names of the machines that it checks.
                items:
                  type: string
                type: array
              v1beta2:
                properties:
                  conditions:
                    description: The state of the object, in the form that other tools read.
                    items:
                      description: One statement about an object's state, in the form that Kubernetes itself uses.
                      properties:
                        lastTransitionTime:
                          description: When `status` last changed.
                          type: string
                        message:
                          description: Why, for people.
                          type: string
                        observedGeneration:
                          description: The `metadata.generation` that the statement is about.
                          format: int64
                          type: integer
                        reason:
                          description: Why, for programs.
                          type: string
                        status:
                          description: "`True`, `False` or `Unknown`."
                          type: string
                        type:
                          description: What the statement is about, such as `Available`.
                          type: string
                      type: object
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .status.expectedMachines
      name: Replicas
      type: integer
    - jsonPath: .status.currentHealthy
      name: Healthy
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Paused")].status
      name: Paused
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Has unhealthy Machines replaced.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Has unhealthy Machines replaced.
            properties:
              checks:
                description: What makes a machine unhealthy.
                properties:
                  nodeStartupTimeoutSeconds:
                    description: How long it may be without a Node; 600 if unset, and 0 for ever.
                    format: int32
                    type: integer
                  unhealthyMachineConditions:
                    description: Conditions of the Machine.
                    items:
                      description: A condition that is unhealthy once it has lasted.
                      properties:
                        status:
                          description: "`True`, `False` or `Unknown`."
                          type: string
                        timeoutSeconds:
                          description: How long it must last.
                          format: int32
                          type: integer
                        type:
                          description: The type of the condition, such as `Ready`.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    type: array
                  unhealthyNodeConditions:
                    description: Conditions of its Node.
                    items:
                      description: A condition that is unhealthy once it has lasted.
                      properties:
                        status:
                          description: "`True`, `False` or `Unknown`."
                          type: string
                        timeoutSeconds:
                          description: How long it must last.
                          format: int32
                          type: integer
                        type:
                          description: The type of the condition, such as `Ready`.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    type: array
                type: object
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              remediation:
                description: When unhealthy machines are replaced.
                properties:
                  templateRef:
                    description: A template for another controller to mend them. Kedge refuses it.
                    properties:
                      apiVersion:
                        description: Its `group/version`.
                        type: string
                      kind:
                        description: Its kind.
                        type: string
                      name:
                        description: Its `metadata.name`.
                        type: string
                    type: object
                  triggerIf:
                    description: How many may be unhealthy for any to be replaced; all if unset.
                    properties:
                      unhealthyInRange:
                        description: A range, such as `[1-3]`. It wins over the other field.
                        type: string
                      unhealthyLessThanOrEqualTo:
                        description: The most, as a number or a percentage.
                        x-kubernetes-int-or-string: true
                    type: object
                type: object
              selector:
                description: Picks the cluster's machines that it checks.
                properties:
                  matchExpressions:
                    description: Requirements with an operator.
                    items:
                      description: A requirement on one label.
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                          type: string
                        values:
                          description: The values, for `In` and `NotIn`.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must have exactly these values.
                    nullable: true
                    type: object
                type: object
            required:
            - clusterName
            - selector
            type: object
          status:
            description: What a health check finds.
            properties:
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Available`.
                      type: string
                  type: object
                type: array
              currentHealthy:
                description: How many of its machines are healthy.
                format: int32
                type: integer
              deprecated:
                description: What only older readers need.
                properties:
                  v1beta1:
                    description: What v1beta1 shows at the top of the status.
                    properties:
                      conditions:
                        description: The state of the object, in the older form.
                        items:
                          description: One statement about an object's state, in the form of Cluster API v1beta1.
                          properties:
                            lastTransitionTime:
                              description: When `status` last changed.
                              type: string
                            message:
                              description: Why, for people.
                              type: string
                            reason:
                              description: Why, for programs.
                              type: string
                            severity:
                              description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                              type: string
                            status:
                              description: "`True`, `False` or `Unknown`."
                              type: string
                            type:
                              description: What the statement is about, such as `Ready`.
                              type: string
                          type: object
                        type: array
                    type: object
                type: object
              expectedMachines:
                description: How many machines it checks.
                format: int32
                type: integer
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              remediationsAllowed:
                description: How many more may become unhealthy before replacing stops.
                format: int32
                type: integer
              targets:
                description: The names of the machines that it checks.
                items:
                  type: string
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: machinepools.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: kedge-webhook
          namespace: kedge-system
          path: /kedge/convert
          port: 443
      conversionReviewVersions:
      - v1
  group: cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: MachinePool
    listKind: MachinePoolList
    plural: machinepools
    shortNames:
    - mp
    singular: machinepool
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .spec.replicas
      name: Desired
      priority: 1
      type: integer
    - jsonPath: .status.replicas
      name: Replicas
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.template.spec.version
      name: Version
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: A group of like machines in a cluster, which the cloud scales as one.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A group of like machines in a cluster, which the cloud scales as one.
            properties:
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              failureDomains:
                description: The zones that its machines run in.
                items:
                  type: string
                type: array
              minReadySeconds:
                description: How long it must be ready to count as available.
                format: int32
                type: integer
              providerIDList:
                description: The provider's IDs of its machines. Kedge fills it.
                items:
                  type: string
                type: array
              replicas:
                description: How many machines there should be; 1 if unset.
                format: int32
                type: integer
              template:
                description: What its machines look like.
                properties:
                  metadata:
                    description: Their labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels.
                        type: object
                    type: object
                  spec:
                    description: Their spec.
                    properties:
                      bootstrap:
                        description: Where its user data comes from.
                        properties:
                          configRef:
                            description: The bootstrap config. It wins over `dataSecretName`.
                            properties:
                              apiVersion:
                                description: Its `group/version`. Only the group counts.
                                type: string
                              fieldPath:
                                description: Kept, but not in the stored version.
                                type: string
                              kind:
                                description: Its kind.
                                type: string
                              name:
                                description: Its `metadata.name`.
                                type: string
                              namespace:
                                description: Kept, but not in the stored version.
                                type: string
                              resourceVersion:
                                description: Kept, but not in the stored version.
                                type: string
                              uid:
                                description: Kept, but not in the stored version.
                                type: string
                            type: object
                            x-kubernetes-map-type: atomic
                          dataSecretName:
                            description: A Secret that holds the user data under the key `value`.
                            type: string
                        type: object
                      clusterName:
                        description: The Cluster object that it belongs to.
                        type: string
                      failureDomain:
                        description: The zone that it runs in.
                        type: string
                      infrastructureRef:
                        description: The provider's object that stands for it.
                        properties:
                          apiVersion:
                            description: Its `group/version`. Only the group counts.
                            type: string
                          fieldPath:
                            description: Kept, but not in the stored version.
                            type: string
                          kind:
                            description: Its kind.
                            type: string
                          name:
                            description: Its `metadata.name`.
                            type: string
                          namespace:
                            description: Kept, but not in the stored version.
                            type: string
                          resourceVersion:
                            description: Kept, but not in the stored version.
                            type: string
                          uid:
                            description: Kept, but not in the stored version.
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      nodeDeletionTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      nodeDrainTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      nodeVolumeDetachTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      providerID:
                        description: The provider's ID for it, as its Node has it.
                        type: string
                      readinessGates:
                        description: Further conditions that must hold for it to be ready.
                        items:
                          description: A further condition that counts towards being available or ready.
                          properties:
                            conditionType:
                              description: The type of the condition.
                              type: string
                            polarity:
                              description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                              type: string
                          required:
                          - conditionType
                          type: object
                        type: array
                      taints:
                        description: Taints on its Node.
                        items:
                          description: A taint on a machine's Node.
                          properties:
                            effect:
                              description: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."
                              type: string
                            key:
                              description: The key.
                              type: string
                            propagation:
                              description: "`Always` to keep it there, or `OnInitialization` to set it once."
                              type: string
                            value:
                              description: The value.
                              type: string
                          required:
                          - effect
                          - key
                          - propagation
                          type: object
                        type: array
                      version:
                        description: Its Kubernetes version, such as `v1.33.0`.
                        type: string
                    required:
                    - bootstrap
                    - clusterName
                    - infrastructureRef
                    type: object
                type: object
            required:
            - clusterName
            - template
            type: object
          status:
            description: Where a pool stands.
            properties:
              availableReplicas:
                description: The machines that have been ready for long enough.
                format: int32
                type: integer
              bootstrapReady:
                description: Whether its user data has been made.
                type: boolean
              conditions:
                description: The state of the object, in the older form.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              infrastructureReady:
                description: Whether the cloud's group has been made.
                type: boolean
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              nodeRefs:
                description: The Nodes of its machines.
                items:
                  description: >-
                    Names a Node in the workload cluster, in the form of Kubernetes'
                    `ObjectReference`.
                  properties:
                    apiVersion:
                      description: "`v1`."
                      type: string
                    fieldPath:
                      description: A part of the object; not used.
                      type: string
                    kind:
                      description: "`Node`."
                      type: string
                    name:
                      description: Its `metadata.name`.
                      type: string
                    namespace:
                      description: Its namespace; a Node has none.
                      type: string
                    resourceVersion:
                      description: Its `metadata.resourceVersion`; not used.
                      type: string
                    uid:
                      description: Its `metadata.uid`.
                      type: string
                  type: object
                type: array
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              phase:
                description: |-
                  `Pending`, `Provisioning`, `Provisioned`, `Running`, `ScalingUp`, `ScalingDown`,
                  `Scaling`, `Deleting`, `Failed` or `Unknown`.
                type: string
              readyReplicas:
                description: The machines whose Node is ready.
                format: int32
                type: integer
              replicas:
                description: How many machines there are.
                format: int32
                type: integer
              unavailableReplicas:
                description: The machines that are wanted and not yet available.
                format: int32
                type: integer
              v1beta2:
                properties:
                  availableReplicas:
                    description: The machines that have been ready for long enough.
                    format: int32
                    type: integer
                  conditions:
                    description: The state of the object, in the form that other tools read.
                    items:
                      description: One statement about an object's state, in the form that Kubernetes itself uses.
                      properties:
                        lastTransitionTime:
                          description: When `status` last changed.
                          type: string
                        message:
                          description: Why, for people.
                          type: string
                        observedGeneration:
                          description: The `metadata.generation` that the statement is about.
                          format: int64
                          type: integer
                        reason:
                          description: Why, for programs.
                          type: string
                        status:
                          description: "`True`, `False` or `Unknown`."
                          type: string
                        type:
                          description: What the statement is about, such as `Available`.
                          type: string
                      type: object
                    type: array
                  readyReplicas:
                    description: The machines whose Node is ready.
                    format: int32
                    type: integer
                  upToDateReplicas:
                    description: The machines that match the spec.
                    format: int32
                    type: integer
                type: object
              versions:
                description: The versions that its machines run.
                items:
                  description: How many machines run one Kubernetes version.
                  properties:
                    replicas:
                      description: The number of machines.
                      format: int32
                      type: integer
                    version:
                      description: The version.
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: false
    subresources:
      scale:
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .spec.replicas
      name: Desired
      type: integer
    - jsonPath: .status.replicas
      name: Current
      type: integer
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.availableReplicas
      name: Available
      type: integer
    - jsonPath: .status.upToDateReplicas
      name: Up-to-date
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Paused")].status
      name: Paused
      priority: 1
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.template.spec.version
      name: Version
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: A group of like machines in a cluster, which the cloud scales as one.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A group of like machines in a cluster, which the cloud scales as one.
            properties:
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              failureDomains:
                description: The zones that its machines run in.
                items:
                  type: string
                type: array
              providerIDList:
                description: The provider's IDs of its machines. Kedge fills it.
                items:
                  type: string
                type: array
              replicas:
                description: How many machines there should be; 1 if unset.
                format: int32
                type: integer
              template:
                description: What its machines look like.
                properties:
                  metadata:
                    description: Their labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels.
                        type: object
                    type: object
                  spec:
                    description: Their spec.
                    properties:
                      bootstrap:
                        description: Where its user data comes from.
                        properties:
                          configRef:
                            description: The bootstrap config. It wins over `dataSecretName`.
                            properties:
                              apiGroup:
                                description: Its API group.
                                type: string
                              kind:
                                description: Its kind.
                                type: string
                              name:
                                description: Its `metadata.name`.
                                type: string
                            type: object
                          dataSecretName:
                            description: A Secret that holds the user data under the key `value`.
                            type: string
                        type: object
                      clusterName:
                        description: The Cluster object that it belongs to.
                        type: string
                      deletion:
                        description: How long each step of its removal may take.
                        properties:
                          nodeDeletionTimeoutSeconds:
                            description: Deleting its Node.
                            format: int32
                            type: integer
                          nodeDrainTimeoutSeconds:
                            description: Draining its Node.
                            format: int32
                            type: integer
                          nodeVolumeDetachTimeoutSeconds:
                            description: Waiting for its volumes to detach.
                            format: int32
                            type: integer
                        type: object
                      failureDomain:
                        description: The zone that it runs in.
                        type: string
                      infrastructureRef:
                        description: The provider's object that stands for it.
                        properties:
                          apiGroup:
                            description: Its API group.
                            type: string
                          kind:
                            description: Its kind.
                            type: string
                          name:
                            description: Its `metadata.name`.
                            type: string
                        type: object
                      minReadySeconds:
                        description: How long it must be ready to count as available.
                        format: int32
                        type: integer
                      providerID:
                        description: The provider's ID for it, as its Node has it.
                        type: string
                      readinessGates:
                        description: Further conditions that must hold for it to be ready.
                        items:
                          description: A further condition that counts towards being available or ready.
                          properties:
                            conditionType:
                              description: The type of the condition.
                              type: string
                            polarity:
                              description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                              type: string
                          required:
                          - conditionType
                          type: object
                        type: array
                      taints:
                        description: Taints on its Node.
                        items:
                          description: A taint on a machine's Node.
                          properties:
                            effect:
                              description: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."
                              type: string
                            key:
                              description: The key.
                              type: string
                            propagation:
                              description: "`Always` to keep it there, or `OnInitialization` to set it once."
                              type: string
                            value:
                              description: The value.
                              type: string
                          required:
                          - effect
                          - key
                          - propagation
                          type: object
                        type: array
                      version:
                        description: Its Kubernetes version, such as `v1.33.0`.
                        type: string
                    required:
                    - bootstrap
                    - clusterName
                    - infrastructureRef
                    type: object
                type: object
            required:
            - clusterName
            - template
            type: object
          status:
            description: Where a pool stands.
            properties:
              availableReplicas:
                description: The machines that have been ready for long enough.
                format: int32
                type: integer
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Available`.
                      type: string
                  type: object
                type: array
              deprecated:
                description: What only older readers need.
                properties:
                  v1beta1:
                    description: What v1beta1 shows at the top of the status.
                    properties:
                      availableReplicas:
                        description: The machines that have been ready for long enough.
                        format: int32
                        type: integer
                      conditions:
                        description: The state of the object, in the older form.
                        items:
                          description: One statement about an object's state, in the form of Cluster API v1beta1.
                          properties:
                            lastTransitionTime:
                              description: When `status` last changed.
                              type: string
                            message:
                              description: Why, for people.
                              type: string
                            reason:
                              description: Why, for programs.
                              type: string
                            severity:
                              description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                              type: string
                            status:
                              description: "`True`, `False` or `Unknown`."
                              type: string
                            type:
                              description: What the statement is about, such as `Ready`.
                              type: string
                          type: object
                        type: array
                      failureMessage:
                        description: A lasting failure, for people.
                        type: string
                      failureReason:
                        description: A lasting failure, for programs.
                        type: string
                      readyReplicas:
                        description: The machines whose Node is ready.
                        format: int32
                        type: integer
                      unavailableReplicas:
                        description: The machines that are wanted and not yet available.
                        format: int32
                        type: integer
                    type: object
                type: object
              initialization:
                description: What has been reached once.
                properties:
                  bootstrapDataSecretCreated:
                    description: Whether its user data has been made.
                    type: boolean
                  infrastructureProvisioned:
                    description: Whether the cloud's group has been made.
                    type: boolean
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              nodeRefs:
                description: The Nodes of its machines.
                items:
                  description: >-
                    Names a Node in the workload cluster, in the form of Kubernetes'
                    `ObjectReference`.
                  properties:
                    apiVersion:
                      description: "`v1`."
                      type: string
                    fieldPath:
                      description: A part of the object; not used.
                      type: string
                    kind:
                      description: "`Node`."
                      type: string
                    name:
                      description: Its `metadata.name`.
                      type: string
                    namespace:
                      description: Its namespace; a Node has none.
                      type: string
                    resourceVersion:
                      description: Its `metadata.resourceVersion`; not used.
                      type: string
                    uid:
                      description: Its `metadata.uid`.
                      type: string
                  type: object
                type: array
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              phase:
                description: |-
                  `Pending`, `Provisioning`, `Provisioned`, `Running`, `ScalingUp`, `ScalingDown`,
                  `Scaling`, `Deleting`, `Failed` or `Unknown`.
                type: string
              readyReplicas:
                description: The machines whose Node is ready.
                format: int32
                type: integer
              replicas:
                description: How many machines there are.
                format: int32
                type: integer
              upToDateReplicas:
                description: The machines that match the spec.
                format: int32
                type: integer
              versions:
                description: The versions that its machines run.
                items:
                  description: How many machines run one Kubernetes version.
                  properties:
                    replicas:
                      description: The number of machines.
                      format: int32
                      type: integer
                    version:
                      description: The version.
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      scale:
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: machines.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: kedge-webhook
          namespace: kedge-system
          path: /kedge/convert
          port: 443
      conversionReviewVersions:
      - v1
  group: cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: Machine
    listKind: MachineList
    plural: machines
    shortNames:
    - ma
    singular: machine
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .status.nodeRef.name
      name: NodeName
      type: string
    - jsonPath: .spec.providerID
      name: ProviderID
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.version
      name: Version
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: A machine that becomes a Node.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A machine that becomes a Node.
            properties:
              bootstrap:
                description: Where its user data comes from.
                properties:
                  configRef:
                    description: The bootstrap config. It wins over `dataSecretName`.
                    properties:
                      apiVersion:
                        description: Its `group/version`. Only the group counts.
                        type: string
                      fieldPath:
                        description: Kept, but not in the stored version.
                        type: string
                      kind:
                        description: Its kind.
                        type: string
                      name:
                        description: Its `metadata.name`.
                        type: string
                      namespace:
                        description: Kept, but not in the stored version.
                        type: string
                      resourceVersion:
                        description: Kept, but not in the stored version.
                        type: string
                      uid:
                        description: Kept, but not in the stored version.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  dataSecretName:
                    description: A Secret that holds the user data under the key `value`.
                    type: string
                type: object
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              failureDomain:
                description: The zone that it runs in.
                type: string
              infrastructureRef:
                description: The provider's object that stands for it.
                properties:
                  apiVersion:
                    description: Its `group/version`. Only the group counts.
                    type: string
                  fieldPath:
                    description: Kept, but not in the stored version.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                  namespace:
                    description: Kept, but not in the stored version.
                    type: string
                  resourceVersion:
                    description: Kept, but not in the stored version.
                    type: string
                  uid:
                    description: Kept, but not in the stored version.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              nodeDeletionTimeout:
                description: A length of time, such as `90s` or `5m`.
                type: string
              nodeDrainTimeout:
                description: A length of time, such as `90s` or `5m`.
                type: string
              nodeVolumeDetachTimeout:
                description: A length of time, such as `90s` or `5m`.
                type: string
              providerID:
                description: The provider's ID for it, as its Node has it.
                type: string
              readinessGates:
                description: Further conditions that must hold for it to be ready.
                items:
                  description: A further condition that counts towards being available or ready.
                  properties:
                    conditionType:
                      description: The type of the condition.
                      type: string
                    polarity:
                      description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                      type: string
                  required:
                  - conditionType
                  type: object
                type: array
              taints:
                description: Taints on its Node.
                items:
                  description: A taint on a machine's Node.
                  properties:
                    effect:
                      description: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."
                      type: string
                    key:
                      description: The key.
                      type: string
                    propagation:
                      description: "`Always` to keep it there, or `OnInitialization` to set it once."
                      type: string
                    value:
                      description: The value.
                      type: string
                  required:
                  - effect
                  - key
                  - propagation
                  type: object
                type: array
              version:
                description: Its Kubernetes version, such as `v1.33.0`.
                type: string
            required:
            - bootstrap
            - clusterName
            - infrastructureRef
            type: object
          status:
            description: Where a machine stands.
            properties:
              addresses:
                description: Its addresses, as its provider reports them.
                items:
                  description: An address of a machine.
                  properties:
                    address:
                      description: The address or name.
                      type: string
                    type:
                      description: "`Hostname`, `InternalIP`, `ExternalIP`, `InternalDNS` or `ExternalDNS`."
                      type: string
                  type: object
                type: array
              bootstrapReady:
                description: Whether its user data has been made.
                type: boolean
              certificatesExpiryDate:
                description: When the certificates of a control plane machine expire.
                type: string
              conditions:
                description: The state of the object, in the older form.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              deletion:
                description: How far its removal has come.
                properties:
                  nodeDrainStartTime:
                    description: Draining its Node.
                    type: string
                  waitForNodeVolumeDetachStartTime:
                    description: Waiting for its volumes to detach.
                    type: string
                  waitForPreDrainHookStartTime:
                    description: Waiting for the hooks before the drain.
                    type: string
                  waitForPreTerminateHookStartTime:
                    description: Waiting for the hooks after the drain.
                    type: string
                type: object
              failureDomain:
                description: The zone that it runs in.
                type: string
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              infrastructureReady:
                description: Whether its computer has been made.
                type: boolean
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              lastUpdated:
                description: When `phase` last changed.
                type: string
              nodeInfo:
                description: What its Node says about itself.
                properties:
                  architecture:
                    description: The processor's architecture, such as `amd64`.
                    type: string
                  bootID:
                    description: Changes each time it starts.
                    type: string
                  containerRuntimeVersion:
                    description: The container runtime and its version.
                    type: string
                  kernelVersion:
                    description: The kernel's version.
                    type: string
                  kubeProxyVersion:
                    description: The version of kube-proxy, which newer Nodes leave empty.
                    type: string
                  kubeletVersion:
                    description: The kubelet's version.
                    type: string
                  machineID:
                    description: The operating system's ID for the computer.
                    type: string
                  operatingSystem:
                    description: "`linux` or `windows`."
                    type: string
                  osImage:
                    description: The distribution and its version.
                    type: string
                  swap:
                    description: Its swap space.
                    properties:
                      capacity:
                        description: Its size in bytes.
                        format: int64
                        type: integer
                    type: object
                  systemUUID:
                    description: The firmware's ID for the computer.
                    type: string
                type: object
              nodeRef:
                description: Its Node.
                properties:
                  apiVersion:
                    description: "`v1`."
                    type: string
                  fieldPath:
                    description: A part of the object; not used.
                    type: string
                  kind:
                    description: "`Node`."
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                  namespace:
                    description: Its namespace; a Node has none.
                    type: string
                  resourceVersion:
                    description: Its `metadata.resourceVersion`; not used.
                    type: string
                  uid:
                    description: Its `metadata.uid`.
                    type: string
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              phase:
                description: |-
                  `Pending`, `Provisioning`, `Provisioned`, `Running`, `Updating`, `Deleting`, `Deleted`,
                  `Failed` or `Unknown`.
                type: string
              v1beta2:
                properties:
                  conditions:
                    description: The state of the object, in the form that other tools read.
                    items:
                      description: One statement about an object's state, in the form that Kubernetes itself uses.
                      properties:
                        lastTransitionTime:
                          description: When `status` last changed.
                          type: string
                        message:
                          description: Why, for people.
                          type: string
                        observedGeneration:
                          description: The `metadata.generation` that the statement is about.
                          format: int64
                          type: integer
                        reason:
                          description: Why, for programs.
                          type: string
                        status:
                          description: "`True`, `False` or `Unknown`."
                          type: string
                        type:
                          description: What the statement is about, such as `Available`.
                          type: string
                      type: object
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .status.nodeRef.name
      name: Node Name
      type: string
    - jsonPath: .spec.providerID
      name: Provider ID
      priority: 1
      type: string
    - jsonPath: .status.failureDomain
      name: Failure domain
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Available")].status
      name: Available
      type: string
    - jsonPath: .status.conditions[?(@.type=="UpToDate")].status
      name: Up-to-date
      type: string
    - jsonPath: .status.addresses[?(@.type=="InternalIP")].address
      name: Internal-IP
      priority: 1
      type: string
    - jsonPath: .status.addresses[?(@.type=="ExternalIP")].address
      name: External-IP
      priority: 1
      type: string
    - jsonPath: .status.nodeInfo.osImage
      name: OS-Image
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Paused")].status
      name: Paused
      priority: 1
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.version
      name: Version
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: A machine that becomes a Node.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A machine that becomes a Node.
            properties:
              bootstrap:
                description: Where its user data comes from.
                properties:
                  configRef:
                    description: The bootstrap config. It wins over `dataSecretName`.
                    properties:
                      apiGroup:
                        description: Its API group.
                        type: string
                      kind:
                        description: Its kind.
                        type: string
                      name:
                        description: Its `metadata.name`.
                        type: string
                    type: object
                  dataSecretName:
                    description: A Secret that holds the user data under the key `value`.
                    type: string
                type: object
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              deletion:
                description: How long each step of its removal may take.
                properties:
                  nodeDeletionTimeoutSeconds:
                    description: Deleting its Node.
                    format: int32
                    type: integer
                  nodeDrainTimeoutSeconds:
                    description: Draining its Node.
                    format: int32
                    type: integer
                  nodeVolumeDetachTimeoutSeconds:
                    description: Waiting for its volumes to detach.
                    format: int32
                    type: integer
                type: object
              failureDomain:
                description: The zone that it runs in.
                type: string
              infrastructureRef:
                description: The provider's object that stands for it.
                properties:
                  apiGroup:
                    description: Its API group.
                    type: string
                  kind:
                    description: Its kind.
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                type: object
              minReadySeconds:
                description: How long it must be ready to count as available.
                format: int32
                type: integer
              providerID:
                description: The provider's ID for it, as its Node has it.
                type: string
              readinessGates:
                description: Further conditions that must hold for it to be ready.
                items:
                  description: A further condition that counts towards being available or ready.
                  properties:
                    conditionType:
                      description: The type of the condition.
                      type: string
                    polarity:
                      description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                      type: string
                  required:
                  - conditionType
                  type: object
                type: array
              taints:
                description: Taints on its Node.
                items:
                  description: A taint on a machine's Node.
                  properties:
                    effect:
                      description: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."
                      type: string
                    key:
                      description: The key.
                      type: string
                    propagation:
                      description: "`Always` to keep it there, or `OnInitialization` to set it once."
                      type: string
                    value:
                      description: The value.
                      type: string
                  required:
                  - effect
                  - key
                  - propagation
                  type: object
                type: array
              version:
                description: Its Kubernetes version, such as `v1.33.0`.
                type: string
            required:
            - bootstrap
            - clusterName
            - infrastructureRef
            type: object
          status:
            description: Where a machine stands.
            properties:
              addresses:
                description: Its addresses, as its provider reports them.
                items:
                  description: An address of a machine.
                  properties:
                    address:
                      description: The address or name.
                      type: string
                    type:
                      description: "`Hostname`, `InternalIP`, `ExternalIP`, `InternalDNS` or `ExternalDNS`."
                      type: string
                  type: object
                type: array
              certificatesExpiryDate:
                description: When the certificates of a control plane machine expire.
                type: string
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Available`.
                      type: string
                  type: object
                type: array
              deletion:
                description: How far its removal has come.
                properties:
                  nodeDrainStartTime:
                    description: Draining its Node.
                    type: string
                  waitForNodeVolumeDetachStartTime:
                    description: Waiting for its volumes to detach.
                    type: string
                  waitForPreDrainHookStartTime:
                    description: Waiting for the hooks before the drain.
                    type: string
                  waitForPreTerminateHookStartTime:
                    description: Waiting for the hooks after the drain.
                    type: string
                type: object
              deprecated:
                description: What only older readers need.
                properties:
                  v1beta1:
                    description: What v1beta1 shows at the top of the status.
                    properties:
                      conditions:
                        description: The state of the object, in the older form.
                        items:
                          description: One statement about an object's state, in the form of Cluster API v1beta1.
                          properties:
                            lastTransitionTime:
                              description: When `status` last changed.
                              type: string
                            message:
                              description: Why, for people.
                              type: string
                            reason:
                              description: Why, for programs.
                              type: string
                            severity:
                              description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                              type: string
                            status:
                              description: "`True`, `False` or `Unknown`."
                              type: string
                            type:
                              description: What the statement is about, such as `Ready`.
                              type: string
                          type: object
                        type: array
                      failureMessage:
                        description: A lasting failure, for people.
                        type: string
                      failureReason:
                        description: A lasting failure, for programs.
                        type: string
                    type: object
                type: object
              failureDomain:
                description: The zone that it runs in.
                type: string
              initialization:
                description: What has been reached once.
                properties:
                  bootstrapDataSecretCreated:
                    description: Whether its user data has been made.
                    type: boolean
                  infrastructureProvisioned:
                    description: Whether its computer has been made.
                    type: boolean
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              lastUpdated:
                description: When `phase` last changed.
                type: string
              nodeInfo:
                description: What its Node says about itself.
                properties:
                  architecture:
                    description: The processor's architecture, such as `amd64`.
                    type: string
                  bootID:
                    description: Changes each time it starts.
                    type: string
                  containerRuntimeVersion:
                    description: The container runtime and its version.
                    type: string
                  kernelVersion:
                    description: The kernel's version.
                    type: string
                  kubeProxyVersion:
                    description: The version of kube-proxy, which newer Nodes leave empty.
                    type: string
                  kubeletVersion:
                    description: The kubelet's version.
                    type: string
                  machineID:
                    description: The operating system's ID for the computer.
                    type: string
                  operatingSystem:
                    description: "`linux` or `windows`."
                    type: string
                  osImage:
                    description: The distribution and its version.
                    type: string
                  swap:
                    description: Its swap space.
                    properties:
                      capacity:
                        description: Its size in bytes.
                        format: int64
                        type: integer
                    type: object
                  systemUUID:
                    description: The firmware's ID for the computer.
                    type: string
                type: object
              nodeRef:
                description: Its Node.
                properties:
                  apiVersion:
                    description: "`v1`."
                    type: string
                  fieldPath:
                    description: A part of the object; not used.
                    type: string
                  kind:
                    description: "`Node`."
                    type: string
                  name:
                    description: Its `metadata.name`.
                    type: string
                  namespace:
                    description: Its namespace; a Node has none.
                    type: string
                  resourceVersion:
                    description: Its `metadata.resourceVersion`; not used.
                    type: string
                  uid:
                    description: Its `metadata.uid`.
                    type: string
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              phase:
                description: |-
                  `Pending`, `Provisioning`, `Provisioned`, `Running`, `Updating`, `Deleting`, `Deleted`,
                  `Failed` or `Unknown`.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: machinesets.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: kedge-webhook
          namespace: kedge-system
          path: /kedge/convert
          port: 443
      conversionReviewVersions:
      - v1
  group: cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: MachineSet
    listKind: MachineSetList
    plural: machinesets
    shortNames:
    - ms
    singular: machineset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .spec.replicas
      name: Desired
      priority: 1
      type: integer
    - jsonPath: .status.replicas
      name: Replicas
      type: integer
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.availableReplicas
      name: Available
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.template.spec.version
      name: Version
      type: string
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: >-
          Keeps a number of like Machines. A change to its template leaves them as they
          are.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: >-
              Keeps a number of like Machines. A change to its template leaves them as they
              are.
            properties:
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              deletePolicy:
                description: "`Random`, the default, `Newest` or `Oldest`."
                type: string
              machineNamingStrategy:
                description: How its machines are named.
                properties:
                  template:
                    description: >-
                      Text with `{{ .random }}`, and perhaps `{{ .cluster.name }}` or `{{
                      .machineSet.name }}`.
                    type: string
                type: object
              minReadySeconds:
                description: How long it must be ready to count as available.
                format: int32
                type: integer
              replicas:
                description: How many machines there should be; 1 if unset.
                format: int32
                type: integer
              selector:
                description: Picks its machines. It must match the template's labels, and may be empty.
                properties:
                  matchExpressions:
                    description: Requirements with an operator.
                    items:
                      description: A requirement on one label.
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                          type: string
                        values:
                          description: The values, for `In` and `NotIn`.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must have exactly these values.
                    nullable: true
                    type: object
                type: object
              template:
                description: What its machines look like.
                properties:
                  metadata:
                    description: Their labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels.
                        type: object
                    type: object
                  spec:
                    description: Their spec.
                    properties:
                      bootstrap:
                        description: Where its user data comes from.
                        properties:
                          configRef:
                            description: The bootstrap config. It wins over `dataSecretName`.
                            properties:
                              apiVersion:
                                description: Its `group/version`. Only the group counts.
                                type: string
                              fieldPath:
                                description: Kept, but not in the stored version.
                                type: string
                              kind:
                                description: Its kind.
                                type: string
                              name:
                                description: Its `metadata.name`.
                                type: string
                              namespace:
                                description: Kept, but not in the stored version.
                                type: string
                              resourceVersion:
                                description: Kept, but not in the stored version.
                                type: string
                              uid:
                                description: Kept, but not in the stored version.
                                type: string
                            type: object
                            x-kubernetes-map-type: atomic
                          dataSecretName:
                            description: A Secret that holds the user data under the key `value`.
                            type: string
                        type: object
                      clusterName:
                        description: The Cluster object that it belongs to.
                        type: string
                      failureDomain:
                        description: The zone that it runs in.
                        type: string
                      infrastructureRef:
                        description: The provider's object that stands for it.
                        properties:
                          apiVersion:
                            description: Its `group/version`. Only the group counts.
                            type: string
                          fieldPath:
                            description: Kept, but not in the stored version.
                            type: string
                          kind:
                            description: Its kind.
                            type: string
                          name:
                            description: Its `metadata.name`.
                            type: string
                          namespace:
                            description: Kept, but not in the stored version.
                            type: string
                          resourceVersion:
                            description: Kept, but not in the stored version.
                            type: string
                          uid:
                            description: Kept, but not in the stored version.
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      nodeDeletionTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      nodeDrainTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      nodeVolumeDetachTimeout:
                        description: A length of time, such as `90s` or `5m`.
                        type: string
                      providerID:
                        description: The provider's ID for it, as its Node has it.
                        type: string
                      readinessGates:
                        description: Further conditions that must hold for it to be ready.
                        items:
                          description: A further condition that counts towards being available or ready.
                          properties:
                            conditionType:
                              description: The type of the condition.
                              type: string
                            polarity:
                              description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                              type: string
                          required:
                          - conditionType
                          type: object
                        type: array
                      taints:
                        description: Taints on its Node.
                        items:
                          description: A taint on a machine's Node.
                          properties:
                            effect:
                              description: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."
                              type: string
                            key:
                              description: The key.
                              type: string
                            propagation:
                              description: "`Always` to keep it there, or `OnInitialization` to set it once."
                              type: string
                            value:
                              description: The value.
                              type: string
                          required:
                          - effect
                          - key
                          - propagation
                          type: object
                        type: array
                      version:
                        description: Its Kubernetes version, such as `v1.33.0`.
                        type: string
                    required:
                    - bootstrap
                    - clusterName
                    - infrastructureRef
                    type: object
                type: object
            required:
            - clusterName
            type: object
          status:
            description: Where a set stands.
            properties:
              availableReplicas:
                description: The machines that have been ready for long enough.
                format: int32
                type: integer
              conditions:
                description: The state of the object, in the older form.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              fullyLabeledReplicas:
                description: The machines that have all of the template's labels.
                format: int32
                type: integer
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              readyReplicas:
                description: The machines whose Node is ready.
                format: int32
                type: integer
              replicas:
                description: How many machines there are.
                format: int32
                type: integer
              selector:
                description: The selector as text, for autoscalers.
                type: string
              v1beta2:
                properties:
                  availableReplicas:
                    description: The machines that have been ready for long enough.
                    format: int32
                    type: integer
                  conditions:
                    description: The state of the object, in the form that other tools read.
                    items:
                      description: One statement about an object's state, in the form that Kubernetes itself uses.
                      properties:
                        lastTransitionTime:
                          description: When `status` last changed.
                          type: string
                        message:
                          description: Why, for people.
                          type: string
                        observedGeneration:
                          description: The `metadata.generation` that the statement is about.
                          format: int64
                          type: integer
                        reason:
                          description: Why, for programs.
                          type: string
                        status:
                          description: "`True`, `False` or `Unknown`."
                          type: string
                        type:
                          description: What the statement is about, such as `Available`.
                          type: string
                      type: object
                    type: array
                  readyReplicas:
                    description: The machines that are ready.
                    format: int32
                    type: integer
                  upToDateReplicas:
                    description: The machines that match the spec.
                    format: int32
                    type: integer
                type: object
              versions:
                description: The versions that its machines run.
                items:
                  description: How many machines run one Kubernetes version.
                  properties:
                    replicas:
                      description: The number of machines.
                      format: int32
                      type: integer
                    version:
                      description: The version.
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: false
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .spec.replicas
      name: Desired
      type: integer
    - jsonPath: .status.replicas
      name: Current
      type: integer
    - jsonPath: .status.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.availableReplicas
      name: Available
      type: integer
    - jsonPath: .status.upToDateReplicas
      name: Up-to-date
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Paused")].status
      name: Paused
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .spec.template.spec.version
      name: Version
      type: string
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: >-
          Keeps a number of like Machines. A change to its template leaves them as they
          are.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: >-
              Keeps a number of like Machines. A change to its template leaves them as they
              are.
            properties:
              clusterName:
                description: The Cluster object that it belongs to.
                type: string
              deletion:
                description: Which machines go first.
                properties:
                  order:
                    description: "`Random`, the default, `Newest` or `Oldest`."
                    type: string
                type: object
              machineNaming:
                description: How its machines are named.
                properties:
                  template:
                    description: >-
                      Text with `{{ .random }}`, and perhaps `{{ .cluster.name }}` or `{{
                      .machineSet.name }}`.
                    type: string
                type: object
              replicas:
                description: How many machines there should be; 1 if unset.
                format: int32
                type: integer
              selector:
                description: Picks its machines. It must match the template's labels, and may be empty.
                properties:
                  matchExpressions:
                    description: Requirements with an operator.
                    items:
                      description: A requirement on one label.
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                          type: string
                        values:
                          description: The values, for `In` and `NotIn`.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must have exactly these values.
                    nullable: true
                    type: object
                type: object
              template:
                description: What its machines look like.
                properties:
                  metadata:
                    description: Their labels and annotations.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels.
                        type: object
                    type: object
                  spec:
                    description: Their spec.
                    properties:
                      bootstrap:
                        description: Where its user data comes from.
                        properties:
                          configRef:
                            description: The bootstrap config. It wins over `dataSecretName`.
                            properties:
                              apiGroup:
                                description: Its API group.
                                type: string
                              kind:
                                description: Its kind.
                                type: string
                              name:
                                description: Its `metadata.name`.
                                type: string
                            type: object
                          dataSecretName:
                            description: A Secret that holds the user data under the key `value`.
                            type: string
                        type: object
                      clusterName:
                        description: The Cluster object that it belongs to.
                        type: string
                      deletion:
                        description: How long each step of its removal may take.
                        properties:
                          nodeDeletionTimeoutSeconds:
                            description: Deleting its Node.
                            format: int32
                            type: integer
                          nodeDrainTimeoutSeconds:
                            description: Draining its Node.
                            format: int32
                            type: integer
                          nodeVolumeDetachTimeoutSeconds:
                            description: Waiting for its volumes to detach.
                            format: int32
                            type: integer
                        type: object
                      failureDomain:
                        description: The zone that it runs in.
                        type: string
                      infrastructureRef:
                        description: The provider's object that stands for it.
                        properties:
                          apiGroup:
                            description: Its API group.
                            type: string
                          kind:
                            description: Its kind.
                            type: string
                          name:
                            description: Its `metadata.name`.
                            type: string
                        type: object
                      minReadySeconds:
                        description: How long it must be ready to count as available.
                        format: int32
                        type: integer
                      providerID:
                        description: The provider's ID for it, as its Node has it.
                        type: string
                      readinessGates:
                        description: Further conditions that must hold for it to be ready.
                        items:
                          description: A further condition that counts towards being available or ready.
                          properties:
                            conditionType:
                              description: The type of the condition.
                              type: string
                            polarity:
                              description: "`Positive`, the default, if `True` is the good state; otherwise `Negative`."
                              type: string
                          required:
                          - conditionType
                          type: object
                        type: array
                      taints:
                        description: Taints on its Node.
                        items:
                          description: A taint on a machine's Node.
                          properties:
                            effect:
                              description: "`NoSchedule`, `PreferNoSchedule` or `NoExecute`."
                              type: string
                            key:
                              description: The key.
                              type: string
                            propagation:
                              description: "`Always` to keep it there, or `OnInitialization` to set it once."
                              type: string
                            value:
                              description: The value.
                              type: string
                          required:
                          - effect
                          - key
                          - propagation
                          type: object
                        type: array
                      version:
                        description: Its Kubernetes version, such as `v1.33.0`.
                        type: string
                    required:
                    - bootstrap
                    - clusterName
                    - infrastructureRef
                    type: object
                type: object
            required:
            - clusterName
            type: object
          status:
            description: Where a set stands.
            properties:
              availableReplicas:
                description: The machines that have been ready for long enough.
                format: int32
                type: integer
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form that Kubernetes itself uses.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Available`.
                      type: string
                  type: object
                type: array
              deprecated:
                description: What only older readers need.
                properties:
                  v1beta1:
                    description: What v1beta1 shows at the top of the status.
                    properties:
                      availableReplicas:
                        description: The machines that have been ready for long enough.
                        format: int32
                        type: integer
                      conditions:
                        description: The state of the object, in the older form.
                        items:
                          description: One statement about an object's state, in the form of Cluster API v1beta1.
                          properties:
                            lastTransitionTime:
                              description: When `status` last changed.
                              type: string
                            message:
                              description: Why, for people.
                              type: string
                            reason:
                              description: Why, for programs.
                              type: string
                            severity:
                              description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                              type: string
                            status:
                              description: "`True`, `False` or `Unknown`."
                              type: string
                            type:
                              description: What the statement is about, such as `Ready`.
                              type: string
                          type: object
                        type: array
                      failureMessage:
                        description: A lasting failure, for people.
                        type: string
                      failureReason:
                        description: A lasting failure, for programs.
                        type: string
                      fullyLabeledReplicas:
                        description: The machines that have all of the template's labels.
                        format: int32
                        type: integer
                      readyReplicas:
                        description: The machines whose Node is ready.
                        format: int32
                        type: integer
                    type: object
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              readyReplicas:
                description: The machines that are ready.
                format: int32
                type: integer
              replicas:
                description: How many machines there are.
                format: int32
                type: integer
              selector:
                description: The selector as text, for autoscalers.
                type: string
              upToDateReplicas:
                description: The machines that match the spec.
                format: int32
                type: integer
              versions:
                description: The versions that its machines run.
                items:
                  description: How many machines run one Kubernetes version.
                  properties:
                    replicas:
                      description: The number of machines.
                      format: int32
                      type: integer
                    version:
                      description: The version.
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: nodeadmconfigs.bootstrap.cluster.x-k8s.io
spec:
  group: bootstrap.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: NodeadmConfig
    listKind: NodeadmConfigList
    plural: nodeadmconfigs
    singular: nodeadmconfig
  scope: Namespaced
  versions:
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: >-
          How nodes with Amazon Linux 2023's `nodeadm` join. Any number of pools can
          share it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: >-
              How nodes with Amazon Linux 2023's `nodeadm` join. Any number of pools can
              share it.
            properties:
              containerd:
                description: Settings of containerd.
                properties:
                  baseRuntimeSpec:
                    description: Merged into the OCI runtime spec that containers start from.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  config:
                    description: TOML that is merged into its configuration.
                    type: string
                type: object
              diskSetup:
                description: Partitions and file systems to make.
                properties:
                  filesystems:
                    description: The file systems.
                    items:
                      description: A file system to make.
                      properties:
                        device:
                          description: The device.
                          type: string
                        extraOpts:
                          description: Further arguments of `mkfs`.
                          items:
                            type: string
                          type: array
                        filesystem:
                          description: Its type, such as `ext4`.
                          type: string
                        label:
                          description: Its label.
                          type: string
                        overwrite:
                          description: Whether one that exists is replaced.
                          type: boolean
                        partition:
                          description: "The partition: a number, `auto`, `any` or `none`."
                          type: string
                      required:
                      - device
                      - filesystem
                      - label
                      type: object
                    type: array
                  partitions:
                    description: The partition tables.
                    items:
                      description: A partition table to make.
                      properties:
                        device:
                          description: The device.
                          type: string
                        layout:
                          description: Whether one partition spans the device.
                          type: boolean
                        overwrite:
                          description: Whether a table that exists is replaced.
                          type: boolean
                        tableType:
                          description: "`mbr`, the default, or `gpt`."
                          type: string
                      required:
                      - device
                      - layout
                      type: object
                    type: array
                type: object
              featureGates:
                additionalProperties:
                  type: boolean
                description: Features of nodeadm, turned on or off.
                type: object
              files:
                description: Files to write.
                items:
                  description: A file to write on a node.
                  properties:
                    append:
                      description: Whether the content is added to a file that exists.
                      type: boolean
                    content:
                      description: The content.
                      type: string
                    contentFrom:
                      description: Where the content comes from, instead of `content`.
                      properties:
                        secret:
                          description: The Secret, which is in the same namespace.
                          properties:
                            key:
                              description: The key in its `data`.
                              type: string
                            name:
                              description: Its `metadata.name`.
                              type: string
                          required:
                          - key
                          - name
                          type: object
                      required:
                      - secret
                      type: object
                    encoding:
                      description: "How the content is encoded: `base64`, `gzip` or `gzip+base64`."
                      type: string
                    owner:
                      description: The owner, such as `root:root`.
                      type: string
                    path:
                      description: The absolute path.
                      type: string
                    permissions:
                      description: The mode in octal, such as `"0640"`.
                      type: string
                  required:
                  - path
                  type: object
                type: array
              kubelet:
                description: Settings of the kubelet.
                properties:
                  config:
                    description: Merged into its `KubeletConfiguration`.
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  flags:
                    description: Further flags, with their dashes.
                    items:
                      type: string
                    type: array
                type: object
              mounts:
                description: Mounts, each as the fields of a line of `fstab`.
                items:
                  items:
                    type: string
                  type: array
                type: array
              ntp:
                description: The time service.
                properties:
                  enabled:
                    description: Whether it runs.
                    type: boolean
                  servers:
                    description: The servers that it asks.
                    items:
                      type: string
                    type: array
                type: object
              preNodeadmCommands:
                description: Commands to run before nodeadm starts the kubelet.
                items:
                  type: string
                type: array
              users:
                description: Users to add.
                items:
                  description: A user to add on a node.
                  properties:
                    gecos:
                      description: The full name.
                      type: string
                    groups:
                      description: Further groups, with commas between them.
                      type: string
                    homeDir:
                      description: The home directory.
                      type: string
                    inactive:
                      description: Whether the account is disabled.
                      type: boolean
                    lockPassword:
                      description: Whether logging in with a password is disabled.
                      type: boolean
                    name:
                      description: The login name.
                      type: string
                    passwd:
                      description: The hash of the password.
                      type: string
                    passwdFrom:
                      description: Where the hash comes from, instead of `passwd`.
                      properties:
                        secret:
                          description: The Secret, which is in the same namespace.
                          properties:
                            key:
                              description: The key in its `data`.
                              type: string
                            name:
                              description: Its `metadata.name`.
                              type: string
                          required:
                          - key
                          - name
                          type: object
                      required:
                      - secret
                      type: object
                    primaryGroup:
                      description: The primary group.
                      type: string
                    shell:
                      description: The login shell.
                      type: string
                    sshAuthorizedKeys:
                      description: Public keys that may log in.
                      items:
                        type: string
                      type: array
                    sudo:
                      description: A rule of `sudoers`.
                      type: string
                  required:
                  - name
                  type: object
                type: array
            type: object
          status:
            description: Where a NodeadmConfig stands.
            properties:
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state, in the form of Cluster API v1beta1.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    reason:
                      description: Why, for programs.
                      type: string
                    severity:
                      description: "`Error`, `Warning` or `Info`; only when `status` is `False`."
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              dataSecretName:
                description: The Secret that holds the user data, if there is one.
                type: string
              failureMessage:
                description: A lasting failure, for people.
                type: string
              failureReason:
                description: A lasting failure, for programs.
                type: string
              initialization:
                description: What has been reached once.
                properties:
                  dataSecretCreated:
                    description: Whether user data has been made from it.
                    type: boolean
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              observedGeneration:
                description: The `metadata.generation` that this status is about.
                format: int64
                type: integer
              ready:
                description: Whether user data can be made from it.
                type: boolean
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    cluster.x-k8s.io/v1beta1: v1beta2
  name: nodeadmconfigtemplates.bootstrap.cluster.x-k8s.io
spec:
  group: bootstrap.cluster.x-k8s.io
  names:
    categories:
    - kedge
    - cluster-api
    kind: NodeadmConfigTemplate
    listKind: NodeadmConfigTemplateList
    plural: nodeadmconfigtemplates
    shortNames:
    - nodeadmct
    singular: nodeadmconfigtemplate
  scope: Namespaced
  versions:
  - name: v1beta2
    schema:
      openAPIV3Schema:
        description: What the NodeadmConfigs of a MachineDeployment or MachineSet are copied from.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: What the NodeadmConfigs of a MachineDeployment or MachineSet are copied from.
            properties:
              template:
                description: What is copied. It may be empty.
                properties:
                  spec:
                    description: Its spec.
                    properties:
                      containerd:
                        description: Settings of containerd.
                        properties:
                          baseRuntimeSpec:
                            description: Merged into the OCI runtime spec that containers start from.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          config:
                            description: TOML that is merged into its configuration.
                            type: string
                        type: object
                      diskSetup:
                        description: Partitions and file systems to make.
                        properties:
                          filesystems:
                            description: The file systems.
                            items:
                              description: A file system to make.
                              properties:
                                device:
                                  description: The device.
                                  type: string
                                extraOpts:
                                  description: Further arguments of `mkfs`.
                                  items:
                                    type: string
                                  type: array
                                filesystem:
                                  description: Its type, such as `ext4`.
                                  type: string
                                label:
                                  description: Its label.
                                  type: string
                                overwrite:
                                  description: Whether one that exists is replaced.
                                  type: boolean
                                partition:
                                  description: "The partition: a number, `auto`, `any` or `none`."
                                  type: string
                              required:
                              - device
                              - filesystem
                              - label
                              type: object
                            type: array
                          partitions:
                            description: The partition tables.
                            items:
                              description: A partition table to make.
                              properties:
                                device:
                                  description: The device.
                                  type: string
                                layout:
                                  description: Whether one partition spans the device.
                                  type: boolean
                                overwrite:
                                  description: Whether a table that exists is replaced.
                                  type: boolean
                                tableType:
                                  description: "`mbr`, the default, or `gpt`."
                                  type: string
                              required:
                              - device
                              - layout
                              type: object
                            type: array
                        type: object
                      featureGates:
                        additionalProperties:
                          type: boolean
                        description: Features of nodeadm, turned on or off.
                        type: object
                      files:
                        description: Files to write.
                        items:
                          description: A file to write on a node.
                          properties:
                            append:
                              description: Whether the content is added to a file that exists.
                              type: boolean
                            content:
                              description: The content.
                              type: string
                            contentFrom:
                              description: Where the content comes from, instead of `content`.
                              properties:
                                secret:
                                  description: The Secret, which is in the same namespace.
                                  properties:
                                    key:
                                      description: The key in its `data`.
                                      type: string
                                    name:
                                      description: Its `metadata.name`.
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secret
                              type: object
                            encoding:
                              description: "How the content is encoded: `base64`, `gzip` or `gzip+base64`."
                              type: string
                            owner:
                              description: The owner, such as `root:root`.
                              type: string
                            path:
                              description: The absolute path.
                              type: string
                            permissions:
                              description: The mode in octal, such as `"0640"`.
                              type: string
                          required:
                          - path
                          type: object
                        type: array
                      kubelet:
                        description: Settings of the kubelet.
                        properties:
                          config:
                            description: Merged into its `KubeletConfiguration`.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          flags:
                            description: Further flags, with their dashes.
                            items:
                              type: string
                            type: array
                        type: object
                      mounts:
                        description: Mounts, each as the fields of a line of `fstab`.
                        items:
                          items:
                            type: string
                          type: array
                        type: array
                      ntp:
                        description: The time service.
                        properties:
                          enabled:
                            description: Whether it runs.
                            type: boolean
                          servers:
                            description: The servers that it asks.
                            items:
                              type: string
                            type: array
                        type: object
                      preNodeadmCommands:
                        description: Commands to run before nodeadm starts the kubelet.
                        items:
                          type: string
                        type: array
                      users:
                        description: Users to add.
                        items:
                          description: A user to add on a node.
                          properties:
                            gecos:
                              description: The full name.
                              type: string
                            groups:
                              description: Further groups, with commas between them.
                              type: string
                            homeDir:
                              description: The home directory.
                              type: string
                            inactive:
                              description: Whether the account is disabled.
                              type: boolean
                            lockPassword:
                              description: Whether logging in with a password is disabled.
                              type: boolean
                            name:
                              description: The login name.
                              type: string
                            passwd:
                              description: The hash of the password.
                              type: string
                            passwdFrom:
                              description: Where the hash comes from, instead of `passwd`.
                              properties:
                                secret:
                                  description: The Secret, which is in the same namespace.
                                  properties:
                                    key:
                                      description: The key in its `data`.
                                      type: string
                                    name:
                                      description: Its `metadata.name`.
                                      type: string
                                  required:
                                  - key
                                  - name
                                  type: object
                              required:
                              - secret
                              type: object
                            primaryGroup:
                              description: The primary group.
                              type: string
                            shell:
                              description: The login shell.
                              type: string
                            sshAuthorizedKeys:
                              description: Public keys that may log in.
                              items:
                                type: string
                              type: array
                            sudo:
                              description: A rule of `sudoers`.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                type: object
            required:
            - template
            type: object
          status:
            description: Where a template stands. It has only Kedge's summary.
            properties:
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: nodegroups.eks.services.k8s.aws
spec:
  group: eks.services.k8s.aws
  names:
    categories:
    - kedge
    kind: Nodegroup
    listKind: NodegroupList
    plural: nodegroups
    singular: nodegroup
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: CLUSTER
      type: string
    - jsonPath: .spec.version
      name: VERSION
      type: string
    - jsonPath: .status.status
      name: STATUS
      type: string
    - jsonPath: .spec.releaseVersion
      name: RELEASEVERSION
      priority: 1
      type: string
    - jsonPath: .spec.scalingConfig.desiredSize
      name: DESIREDSIZE
      type: integer
    - jsonPath: .spec.scalingConfig.minSize
      name: MINSIZE
      type: integer
    - jsonPath: .spec.scalingConfig.maxSize
      name: MAXSIZE
      type: integer
    - jsonPath: .spec.diskSize
      name: DISKSIZE
      priority: 1
      type: integer
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A group of alike nodes that EKS launches and updates.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A group of alike nodes that EKS launches and updates.
            properties:
              amiType:
                description: The family of machine image, such as `AL2023_x86_64_STANDARD`.
                type: string
              capacityType:
                description: How instances are bought, such as `ON_DEMAND` or `SPOT`.
                type: string
              clientRequestToken:
                description: An idempotency token for the create call.
                type: string
              clusterName:
                description: The cluster's name in EKS.
                type: string
              clusterRef:
                description: The Cluster object, instead of `clusterName`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              diskSize:
                description: The size of each node's root disk, in GiB.
                format: int64
                type: integer
              instanceTypes:
                description: The EC2 instance types to choose from.
                items:
                  type: string
                type: array
              labels:
                additionalProperties:
                  type: string
                description: Kubernetes labels on each node.
                type: object
              launchTemplate:
                description: The EC2 launch template that nodes start from.
                properties:
                  id:
                    description: The template's ID.
                    type: string
                  name:
                    description: The template's name, instead of `id`.
                    type: string
                  version:
                    description: The version's number; the template's default if unset.
                    type: string
                type: object
              name:
                description: The node group's name in EKS, unique in its cluster.
                type: string
              nodeRole:
                description: The ARN of the role that nodes run as.
                type: string
              nodeRoleRef:
                description: The Role object, instead of `nodeRole`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              releaseVersion:
                description: The exact release of the machine image.
                type: string
              remoteAccess:
                description: SSH access to the nodes.
                properties:
                  ec2SshKey:
                    description: The name of the EC2 key pair.
                    type: string
                  sourceSecurityGroupRefs:
                    description: The SecurityGroup objects, instead of `sourceSecurityGroups`.
                    items:
                      description: Stands in for a value that another object provides.
                      properties:
                        from:
                          description: The object that provides the value.
                          properties:
                            name:
                              description: The object's `metadata.name`.
                              type: string
                            namespace:
                              description: The object's namespace, if it is not that of the referring object.
                              type: string
                          type: object
                      type: object
                    type: array
                  sourceSecurityGroups:
                    description: The IDs of the security groups that may connect; anyone may if unset.
                    items:
                      type: string
                    type: array
                type: object
              scalingConfig:
                description: How many nodes there are.
                properties:
                  desiredSize:
                    description: The number of nodes to run.
                    format: int64
                    type: integer
                  maxSize:
                    description: The most nodes that an autoscaler may ask for.
                    format: int64
                    type: integer
                  minSize:
                    description: The fewest nodes that an autoscaler may ask for.
                    format: int64
                    type: integer
                type: object
              subnetRefs:
                description: The Subnet objects, instead of `subnets`.
                items:
                  description: Stands in for a value that another object provides.
                  properties:
                    from:
                      description: The object that provides the value.
                      properties:
                        name:
                          description: The object's `metadata.name`.
                          type: string
                        namespace:
                          description: The object's namespace, if it is not that of the referring object.
                          type: string
                      type: object
                  type: object
                type: array
              subnets:
                description: The IDs of the subnets that nodes launch in.
                items:
                  type: string
                type: array
              tags:
                additionalProperties:
                  type: string
                description: Tags on the node group itself, not on its instances.
                type: object
              taints:
                description: Kubernetes taints on each node.
                items:
                  description: Keeps pods off a node unless they tolerate it.
                  properties:
                    effect:
                      description: "`NO_SCHEDULE`, `NO_EXECUTE` or `PREFER_NO_SCHEDULE`."
                      type: string
                    key:
                      description: The taint's name.
                      type: string
                    value:
                      description: The taint's value.
                      type: string
                  type: object
                type: array
              updateConfig:
                description: How fast nodes are replaced in an update.
                properties:
                  maxUnavailable:
                    description: As a count.
                    format: int64
                    type: integer
                  maxUnavailablePercentage:
                    description: As a percentage, instead of `maxUnavailable`.
                    format: int64
                    type: integer
                type: object
              version:
                description: The nodes' Kubernetes version, such as `1.33`.
                type: string
            required:
            - name
            type: object
          status:
            description: What EKS reports about a node group.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createdAt:
                description: When the node group was created.
                type: string
              desiredSize:
                description: The number of nodes that EKS aims for, which an autoscaler may have set.
                format: int64
                type: integer
              health:
                description: What EKS finds wrong with it.
                properties:
                  issues:
                    description: The open issues; none when it is healthy.
                    items:
                      description: One thing that EKS finds wrong.
                      properties:
                        code:
                          description: EKS's name for this kind of issue.
                          type: string
                        message:
                          description: EKS's description of it.
                          type: string
                        resourceIDs:
                          description: The AWS resources concerned.
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                type: object
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              modifiedAt:
                description: When it last changed.
                type: string
              resources:
                description: What EKS made for it.
                properties:
                  autoScalingGroups:
                    description: The Auto Scaling groups that hold its instances.
                    items:
                      description: An EC2 Auto Scaling group.
                      properties:
                        name:
                          description: The group's name.
                          type: string
                      type: object
                    type: array
                  remoteAccessSecurityGroup:
                    description: The ID of the security group that admits SSH.
                    type: string
                type: object
              status:
                description: Its state in EKS, such as `ACTIVE`.
                type: string
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.amiType
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.amiType)) || !(has(self.spec) && has(self.spec.amiType)) || self.spec.amiType == oldSelf.spec.amiType || size(oldSelf.spec.amiType) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.clusterName
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.clusterName)) || !(has(self.spec) && has(self.spec.clusterName)) || self.spec.clusterName == oldSelf.spec.clusterName || size(oldSelf.spec.clusterName) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.diskSize
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.diskSize)) || !(has(self.spec) && has(self.spec.diskSize)) || self.spec.diskSize == oldSelf.spec.diskSize || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.instanceTypes
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.instanceTypes)) || !(has(self.spec) && has(self.spec.instanceTypes)) || self.spec.instanceTypes == oldSelf.spec.instanceTypes || size(oldSelf.spec.instanceTypes) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.name
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.name)) || !(has(self.spec) && has(self.spec.name)) || self.spec.name == oldSelf.spec.name || size(oldSelf.spec.name) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.nodeRole
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.nodeRole)) || !(has(self.spec) && has(self.spec.nodeRole)) || self.spec.nodeRole == oldSelf.spec.nodeRole || size(oldSelf.spec.nodeRole) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.remoteAccess
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.remoteAccess)) || !(has(self.spec) && has(self.spec.remoteAccess)) || self.spec.remoteAccess == oldSelf.spec.remoteAccess || !(has(oldSelf.spec.remoteAccess.ec2SshKey) || has(oldSelf.spec.remoteAccess.sourceSecurityGroupRefs) || has(oldSelf.spec.remoteAccess.sourceSecurityGroups)) || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.subnets
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.subnets)) || !(has(self.spec) && has(self.spec.subnets)) || self.spec.subnets == oldSelf.spec.subnets || size(oldSelf.spec.subnets) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: openidconnectproviders.iam.services.k8s.aws
spec:
  group: iam.services.k8s.aws
  names:
    categories:
    - kedge
    kind: OpenIDConnectProvider
    listKind: OpenIDConnectProviderList
    plural: openidconnectproviders
    singular: openidconnectprovider
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: An issuer of tokens that roles can trust, such as a cluster's.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: An issuer of tokens that roles can trust, such as a cluster's.
            properties:
              clientIDs:
                description: Every audience that a token may be for, such as `sts.amazonaws.com`.
                items:
                  type: string
                type: array
              tags:
                description: Tags on the provider.
                items:
                  description: A tag on an IAM resource.
                  properties:
                    key:
                      description: The tag's name.
                      type: string
                    value:
                      description: The tag's value.
                      type: string
                  type: object
                type: array
              thumbprints:
                description: >-
                  The SHA-1 hashes of up to five of the issuer's certificates; IAM finds one if
                  unset.
                items:
                  type: string
                type: array
              url:
                description: The issuer, beginning with `https://`. An account has one provider for each.
                type: string
            required:
            - url
            type: object
          status:
            description: IAM reports nothing about a provider but its ARN.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.url
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.url)) || !(has(self.spec) && has(self.spec.url)) || self.spec.url == oldSelf.spec.url || size(oldSelf.spec.url) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: podidentityassociations.eks.services.k8s.aws
spec:
  group: eks.services.k8s.aws
  names:
    categories:
    - kedge
    kind: PodIdentityAssociation
    listKind: PodIdentityAssociationList
    plural: podidentityassociations
    singular: podidentityassociation
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: CLUSTER
      type: string
    - jsonPath: .spec.namespace
      name: NAMESPACE
      type: string
    - jsonPath: .spec.serviceAccount
      name: SERVICEACCOUNT
      type: string
    - jsonPath: .spec.roleARN
      name: ROLEARN
      priority: 1
      type: string
    - jsonPath: .status.associationID
      name: ASSOCIATIONID
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="ACK.ResourceSynced")].status
      name: Synced
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Gives the pods of a service account an IAM role.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Gives the pods of a service account an IAM role.
            properties:
              clientRequestToken:
                description: An idempotency token for the create call.
                type: string
              clusterName:
                description: The cluster's name in EKS.
                type: string
              clusterRef:
                description: The Cluster object, instead of `clusterName`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              disableSessionTags:
                description: Whether sessions go without the tags that name the cluster and the pod.
                type: boolean
              namespace:
                description: The service account's namespace in the EKS cluster.
                type: string
              policy:
                description: A JSON policy that narrows what the pods may do. It needs `disableSessionTags`.
                type: string
              roleARN:
                description: The role that EKS assumes for the pods.
                type: string
              roleRef:
                description: The Role object, instead of `roleARN`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              serviceAccount:
                description: The service account's name.
                type: string
              tags:
                additionalProperties:
                  type: string
                description: Tags on the association.
                type: object
              targetRoleARN:
                description: A second role, in any account, that the first assumes and the pods get.
                type: string
              targetRoleRef:
                description: The Role object, instead of `targetRoleARN`.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
            required:
            - namespace
            - serviceAccount
            type: object
          status:
            description: What EKS reports about an association.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              associationARN:
                description: The association's ARN.
                type: string
              associationID:
                description: The ID that EKS gave it.
                type: string
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createdAt:
                description: When it was created.
                type: string
              externalID:
                description: The value that the target role's trust policy can demand as `sts:ExternalId`.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              modifiedAt:
                description: When it last changed.
                type: string
              ownerARN:
                description: The add-on that manages it, if one does.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: policies.iam.services.k8s.aws
spec:
  group: iam.services.k8s.aws
  names:
    categories:
    - kedge
    kind: Policy
    listKind: PolicyList
    plural: policies
    singular: policy
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A managed policy that roles can attach.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A managed policy that roles can attach.
            properties:
              description:
                description: Free text about the policy; IAM cannot change it later.
                type: string
              name:
                description: The policy's name in IAM, unique in the account.
                type: string
              path:
                description: The folder-like prefix in the policy's ARN; `/` if unset.
                type: string
              policyDocument:
                description: The permissions, as JSON text.
                type: string
              tags:
                description: Tags on the policy.
                items:
                  description: A tag on an IAM resource.
                  properties:
                    key:
                      description: The tag's name.
                      type: string
                    value:
                      description: The tag's value.
                      type: string
                  type: object
                type: array
            required:
            - name
            - policyDocument
            type: object
          status:
            description: What IAM reports about a policy.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              attachmentCount:
                description: How many roles, users and groups have it attached.
                format: int64
                type: integer
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createDate:
                description: When the policy was created.
                type: string
              defaultVersionID:
                description: The version in force, such as `v2`.
                type: string
              isAttachable:
                description: Whether it can be attached.
                type: boolean
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              permissionsBoundaryUsageCount:
                description: How many roles and users have it as their permissions boundary.
                format: int64
                type: integer
              policyID:
                description: IAM's ID, which differs when a policy is made again under the same name.
                type: string
              updateDate:
                description: When its newest version was created.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: roles.iam.services.k8s.aws
spec:
  group: iam.services.k8s.aws
  names:
    categories:
    - kedge
    kind: Role
    listKind: RoleList
    plural: roles
    singular: role
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: An IAM role and its policies.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: An IAM role and its policies.
            properties:
              assumeRolePolicyDocument:
                description: "The trust policy, as JSON text: who may assume the role."
                type: string
              description:
                description: Free text about the role.
                type: string
              inlinePolicies:
                additionalProperties:
                  type: string
                description: "Policies that live inside the role: JSON text by policy name."
                type: object
              maxSessionDuration:
                description: The longest session, in seconds, from 3600 to 43200.
                format: int64
                type: integer
              name:
                description: The role's name in IAM, unique in the account.
                type: string
              path:
                description: The folder-like prefix in the role's ARN; `/` if unset.
                type: string
              permissionsBoundary:
                description: The ARN of the managed policy that caps the role's permissions.
                type: string
              permissionsBoundaryRef:
                description: The Policy object that caps the role's permissions.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              policies:
                description: The ARNs of the managed policies to attach.
                items:
                  type: string
                type: array
              policyRefs:
                description: The Policy objects to attach, in addition to `policies`.
                items:
                  description: Stands in for a value that another object provides.
                  properties:
                    from:
                      description: The object that provides the value.
                      properties:
                        name:
                          description: The object's `metadata.name`.
                          type: string
                        namespace:
                          description: The object's namespace, if it is not that of the referring object.
                          type: string
                      type: object
                  type: object
                type: array
              tags:
                description: Tags on the role.
                items:
                  description: A tag on an IAM resource.
                  properties:
                    key:
                      description: The tag's name.
                      type: string
                    value:
                      description: The tag's value.
                      type: string
                  type: object
                type: array
            required:
            - name
            - assumeRolePolicyDocument
            type: object
          status:
            description: What IAM reports about a role.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createDate:
                description: When the role was created.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              roleID:
                description: IAM's ID, which differs when a role is made again under the same name.
                type: string
              roleLastUsed:
                description: The last use of the role that IAM knows of.
                properties:
                  lastUsedDate:
                    description: When it was used.
                    type: string
                  region:
                    description: In which region it was used.
                    type: string
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: servicelinkedroles.iam.services.k8s.aws
spec:
  group: iam.services.k8s.aws
  names:
    categories:
    - kedge
    kind: ServiceLinkedRole
    listKind: ServiceLinkedRoleList
    plural: servicelinkedroles
    singular: servicelinkedrole
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A role whose name, trust and policies an AWS service decides.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: A role whose name, trust and policies an AWS service decides.
            properties:
              awsServiceName:
                description: The service's principal, such as `autoscaling.amazonaws.com`.
                type: string
              customSuffix:
                description: The end of the role's name, for the few services that allow more than one role.
                type: string
              description:
                description: Free text about the role.
                type: string
            required:
            - awsServiceName
            type: object
          status:
            description: What IAM reports about a service-linked role.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              assumeRolePolicyDocument:
                description: The trust policy, as JSON text.
                type: string
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createDate:
                description: When the role was created.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              maxSessionDuration:
                description: The longest session, in seconds.
                format: int64
                type: integer
              path:
                description: The folder-like prefix in the role's ARN.
                type: string
              permissionsBoundary:
                description: What caps the role's permissions.
                properties:
                  permissionsBoundaryARN:
                    description: The ARN of the managed policy.
                    type: string
                  permissionsBoundaryType:
                    description: Always `Policy`.
                    type: string
                type: object
              roleID:
                description: IAM's ID, which differs when a role is made again under the same name.
                type: string
              roleLastUsed:
                description: The last use of the role that IAM knows of.
                properties:
                  lastUsedDate:
                    description: When it was used.
                    type: string
                  region:
                    description: In which region it was used.
                    type: string
                type: object
              roleName:
                description: The name that the service gave it.
                type: string
              tags:
                description: Tags on the role.
                items:
                  description: A tag on an IAM resource.
                  properties:
                    key:
                      description: The tag's name.
                      type: string
                    value:
                      description: The tag's value.
                      type: string
                  type: object
                type: array
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.awsServiceName
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.awsServiceName)) || !(has(self.spec) && has(self.spec.awsServiceName)) || self.spec.awsServiceName == oldSelf.spec.awsServiceName || size(oldSelf.spec.awsServiceName) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
        - fieldPath: .spec.customSuffix
          message: cannot change; to replace the resource, delete the object and make a new one
          rule: "!(has(oldSelf.spec) && has(oldSelf.spec.customSuffix)) || !(has(self.spec) && has(self.spec.customSuffix)) || self.spec.customSuffix == oldSelf.spec.customSuffix || size(oldSelf.spec.customSuffix) == 0 || (has(oldSelf.status) && has(oldSelf.status.kedge) && has(oldSelf.status.kedge.state) && oldSelf.status.kedge.state == 'Blocked')"
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: users.iam.services.k8s.aws
spec:
  group: iam.services.k8s.aws
  names:
    categories:
    - kedge
    kind: User
    listKind: UserList
    plural: users
    singular: user
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          An IAM user and its policies. Its credentials and memberships are left to
          others.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: >-
              An IAM user and its policies. Its credentials and memberships are left to
              others.
            properties:
              inlinePolicies:
                additionalProperties:
                  type: string
                description: "Policies that live inside the user: JSON text by policy name."
                type: object
              name:
                description: The user's name in IAM, unique in the account.
                type: string
              path:
                description: The folder-like prefix in the user's ARN; `/` if unset.
                type: string
              permissionsBoundary:
                description: The ARN of the managed policy that caps the user's permissions.
                type: string
              permissionsBoundaryRef:
                description: The Policy object that caps the user's permissions.
                properties:
                  from:
                    description: The object that provides the value.
                    properties:
                      name:
                        description: The object's `metadata.name`.
                        type: string
                      namespace:
                        description: The object's namespace, if it is not that of the referring object.
                        type: string
                    type: object
                type: object
              policies:
                description: The ARNs of the managed policies to attach.
                items:
                  type: string
                type: array
              policyRefs:
                description: The Policy objects to attach, in addition to `policies`.
                items:
                  description: Stands in for a value that another object provides.
                  properties:
                    from:
                      description: The object that provides the value.
                      properties:
                        name:
                          description: The object's `metadata.name`.
                          type: string
                        namespace:
                          description: The object's namespace, if it is not that of the referring object.
                          type: string
                      type: object
                  type: object
                type: array
              tags:
                description: Tags on the user.
                items:
                  description: A tag on an IAM resource.
                  properties:
                    key:
                      description: The tag's name.
                      type: string
                    value:
                      description: The tag's value.
                      type: string
                  type: object
                type: array
            required:
            - name
            type: object
          status:
            description: What IAM reports about a user.
            properties:
              ackResourceMetadata:
                description: Where the resource lives in AWS.
                properties:
                  arn:
                    description: The resource's ARN, once it exists.
                    type: string
                  ownerAccountID:
                    description: The twelve digits of the account.
                    type: string
                  partition:
                    description: The partition, such as `aws` or `aws-cn`.
                    type: string
                  region:
                    description: The region.
                    type: string
                type: object
              conditions:
                description: The state of the object, in the form that other tools read.
                items:
                  description: One statement about an object's state.
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      type: string
                    message:
                      description: Why, for people.
                      type: string
                    observedGeneration:
                      description: The `metadata.generation` that the statement is about.
                      format: int64
                      type: integer
                    reason:
                      description: Why, for programs.
                      type: string
                    status:
                      description: "`True`, `False` or `Unknown`."
                      type: string
                    type:
                      description: What the statement is about, such as `Ready`.
                      type: string
                  type: object
                type: array
              createDate:
                description: When the user was created.
                type: string
              kedge:
                description: Where an object stands.
                properties:
                  partOf:
                    description: The object of the cluster that this one is a part of.
                    properties:
                      group:
                        description: The API group; empty for the core group.
                        type: string
                      kind:
                        description: The kind.
                        type: string
                      name:
                        description: The name.
                        type: string
                      namespace:
                        description: The namespace; empty for a cluster-scoped object.
                        type: string
                    type: object
                  resource:
                    description: The resource that the object stands for, such as `IAM role tern`.
                    type: string
                  revision:
                    description: Identifies the spec and annotations that this summary is about.
                    type: string
                  state:
                    description: The state, in one word.
                    enum:
                    - Ready
                    - Progressing
                    - Blocked
                    - Deleting
                    - Paused
                    type: string
                  uses:
                    description: The objects that this one needs, whether it names them by reference or by ARN.
                    items:
                      description: >-
                        What identifies an object. It leaves out the version and the UID, so it
                        survives both changing.
                      properties:
                        group:
                          description: The API group; empty for the core group.
                          type: string
                        kind:
                          description: The kind.
                          type: string
                        name:
                          description: The name.
                          type: string
                        namespace:
                          description: The namespace; empty for a cluster-scoped object.
                          type: string
                      type: object
                    type: array
                  waits:
                    description: What the object is waiting for, most pressing first. Empty when it is ready.
                    items:
                      description: Something that an object is waiting for. It always has a next check.
                      properties:
                        actor:
                          description: Who must act.
                          enum:
                          - user
                          - cloud
                          - kedge
                          type: string
                        code:
                          description: A stable code, which `kedge explain` describes.
                          type: string
                        field:
                          description: The field of the manifest that it concerns.
                          type: string
                        fix:
                          description: What to do about it.
                          type: string
                        message:
                          description: What is the matter, in plain words.
                          type: string
                        pace:
                          description: How often it is checked.
                          enum:
                          - brisk
                          - patient
                          type: string
                        since:
                          description: When the wait began.
                          type: string
                        waitsFor:
                          description: The object whose own wait is the root of this one.
                          properties:
                            group:
                              description: The API group; empty for the core group.
                              type: string
                            kind:
                              description: The kind.
                              type: string
                            name:
                              description: The name.
                              type: string
                            namespace:
                              description: The namespace; empty for a cluster-scoped object.
                              type: string
                          type: object
                      type: object
                    type: array
                  warnings:
                    description: What is worth knowing, but holds nothing up.
                    items:
                      type: string
                    type: array
                type: object
              passwordLastUsed:
                description: When the user last signed in with a password.
                type: string
              userID:
                description: IAM's ID, which differs when a user is made again under the same name.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
