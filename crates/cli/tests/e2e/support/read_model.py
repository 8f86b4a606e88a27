"""Prints what AWS's service model says of calls such as `iam:GetRole`, as one line of JSON."""

import json
import sys

import botocore.session

TOKENS = {"Marker", "NextToken", "nextToken"}

session = botocore.session.get_session()
facts: dict[str, tuple[bool, list[str]]] = {}
for action in sys.argv[1:]:
    service, name = action.split(":")
    operation = session.get_service_model(service).operation_model(name)
    members = operation.input_shape.members if operation.input_shape else {}
    facts[action] = (
        not TOKENS.isdisjoint(members),
        [shape.error_code for shape in operation.error_shapes],
    )
print(json.dumps(facts))
