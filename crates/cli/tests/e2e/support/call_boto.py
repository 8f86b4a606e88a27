"""Answers each line `["iam.get_role", {...}]` with `{"Ok": answer}` or `{"Err": exception}`."""

import functools
import json
import sys

try:
    import boto3
    from botocore.exceptions import ClientError
except ImportError as error:
    sys.exit(f"{error}: run the tests with scripts/test, which installs boto3")

client = functools.cache(boto3.client)

print("ready")
for line in sys.stdin:
    call, parameters = json.loads(line)
    service, operation = call.split(".")
    try:
        answer = getattr(client(service), operation)(**parameters)
        del answer["ResponseMetadata"]
        print(json.dumps({"Ok": answer}, default=str))
    except ClientError as error:
        print(json.dumps({"Err": type(error).__name__}))
