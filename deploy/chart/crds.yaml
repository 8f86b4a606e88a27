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
