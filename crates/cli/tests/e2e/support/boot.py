"""Takes user data apart as cloud-init does, and prints what it would write and run, as JSON.

Arguments: the file that has the user data, and the file to leave its cloud-config in.
"""

import base64
import email
import gzip
import json
import pathlib
import sys

import yaml

data = pathlib.Path(sys.argv[1]).read_bytes()
if data.startswith(b"\x1f\x8b"):
    data = gzip.decompress(data)
message = email.message_from_string(data.decode())
parts = {it.get_content_type(): it.get_payload(decode=True) for it in message.get_payload()}
pathlib.Path(sys.argv[2]).write_bytes(parts["text/cloud-config"])
config = yaml.safe_load(parts["text/cloud-config"])


def content(file):
    encoding = file.get("encoding", "")
    text = base64.b64decode(file["content"]) if "base64" in encoding else file["content"].encode()
    return (gzip.decompress(text) if "gzip" in encoding else text).decode()


commands = "\n".join(["#!/bin/sh", *config.get("runcmd", [])]).encode()
booted = {
    "files": {file["path"]: content(file) for file in config["write_files"]},
    "script": parts.get("text/x-shellscript", commands).decode(),
    "node": yaml.safe_load(parts.get("application/node.eks.aws", "")),
}
print(json.dumps(booted))
