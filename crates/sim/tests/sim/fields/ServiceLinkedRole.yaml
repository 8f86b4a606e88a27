table: roles
unreported:
  - permissionsBoundary.permissionsBoundaryARN
  - permissionsBoundary.permissionsBoundaryType
  - roleLastUsed.lastUsedDate
  - roleLastUsed.region
  - tags.key
  - tags.value
cases:
  - resource: awsserviceroleforautoscaling_blue
    spec: {awsServiceName: autoscaling.amazonaws.com, customSuffix: blue, description: First}
    arrives:
      arn: arn:aws:iam::123456789012:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_blue
      description: First
    adopt: {roleName: AWSServiceRoleForAutoScaling_blue}
    edits:
      - set: {description: Second}
        arrives: {description: Second}
      - {set: {awsServiceName: lexv2.amazonaws.com}, immutable: spec.awsServiceName}
      - {set: {customSuffix: green}, immutable: spec.customSuffix}
      - set: {description: null}
        arrives: {description: null}

  # The underscore is the service's own.
  - resource: awsserviceroleforapplicationautoscaling_ecsservice
    spec: {awsServiceName: ecs.application-autoscaling.amazonaws.com}
    arrives: {maxSessionDuration: 3600}
    adopt: {roleName: AWSServiceRoleForApplicationAutoScaling_ECSService}
    filled: {customSuffix: null}
    edits: []
