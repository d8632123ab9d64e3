# SPDX-License-Identifier: MIT
"""Protobuf schemas, compiled by protoc, and the classes of their messages."""

import importlib.resources
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from grpc_tools import protoc

COMMON = """syntax = "proto2";
package common;
message Address { required string city = 1; optional sint32 floor = 2; repeated int32 codes = 3; }
"""
ORDER = """syntax = "proto3";
package shop;
import "common.proto";
import "google/protobuf/any.proto";
import "google/protobuf/duration.proto";
import "google/protobuf/struct.proto";
import "google/protobuf/timestamp.proto";
import "google/protobuf/wrappers.proto";
message Order {
  enum State { NEW = 0; PAID = 1; }
  message Line { string sku = 1; uint32 unit_count = 2; }
  int64 id = 1;
  uint64 big = 2;
  int32 negative = 3;
  sint64 zigzag = 4;
  fixed64 wide = 5;
  sfixed32 narrow = 6;
  float single = 7;
  double real = 8;
  bool flag = 9;
  string text = 10;
  bytes raw = 11;
  State state = 12;
  repeated Line lines = 13;
  repeated sint32 packed = 14;
  map<string, Line> by_sku = 15;
  map<int32, string> by_number = 16;
  oneof payment { string card = 17; int32 voucher = 18; }
  optional int32 maybe = 19;
  common.Address address = 20;
  google.protobuf.Timestamp placed_at = 21;
  google.protobuf.Duration took = 22;
  google.protobuf.StringValue note = 23;
  google.protobuf.Struct extra = 24;
  google.protobuf.Any anything = 25;
}
message Refund { int64 id = 1; }
"""


def compile_proto(folder: Path, texts: dict[str, str], output: str = "all.desc") -> Path:
    """The path of a descriptor set that holds all that the last of the files needs."""
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    well_known = importlib.resources.files("grpc_tools") / "_proto"
    path = folder / output
    options = [f"-I{folder}", f"-I{well_known}", "--include_imports", f"-o{path}"]
    if protoc.main(["protoc", *options, list(texts)[-1]]) != 0:
        raise RuntimeError("protoc failed")
    return path


def compile_shop(folder: Path) -> Path:
    return compile_proto(folder, {"common.proto": COMMON, "order.proto": ORDER}, "shop.desc")


def files_in(path: Path) -> dict[str, Any]:
    return {f.name: f for f in descriptor_pb2.FileDescriptorSet.FromString(path.read_bytes()).file}


def message_class(path: Path, name: str) -> Any:
    pool = descriptor_pool.DescriptorPool()
    for file in files_in(path).values():
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(name))
