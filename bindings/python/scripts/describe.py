"""Writes `descriptions.py` from the installed package's schema. With `--check`, it fails if that is out of date."""

import argparse
import json
import re
import string
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from trackbound import _native

Schema = dict[str, Any]

TARGET = Path(__file__).parent.parent / "python/trackbound/descriptions.py"
HEAD = '''"""Options, controls, states and events as types. `scripts/describe.py` generates this file."""

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from .values import Path
'''
SIMPLE_TYPES = {"string": "str", "number": "float", "integer": "int", "boolean": "bool", "null": "None"}
# A user gives any of the keys of these types.
GIVEN = {"SceneOptions", "RaceOptions", "Rewards", "Controls"}
# Python takes more for these keys than their schemas say.
OWN_TYPES = {"vehicle": "Path | None", "settings": "dict[str, Any]"}
PARTS_OF_SCENE_OPTIONS = ["Choices", "TrackOverrides", "VehicleOverrides"]
WIDTH = 112


def docstring(schema: Schema, indent: str) -> list[str]:
    """The lines of a `schema`'s description, without Rust's links."""
    text = re.sub(r"\[([^\]]+)\](\([^)]*\))?", r"\1", schema.get("description", "").split("\n\n")[0])
    return textwrap.wrap(f'"""{text}"""', WIDTH, initial_indent=indent, subsequent_indent=indent) if text else []


class Module:
    """The text of a module, in which each type comes after those that it uses."""

    def __init__(self, definitions: dict[str, Schema]) -> None:
        """Starts a module of the types that have these `definitions`."""
        self.definitions = definitions
        self.blocks: dict[str, str] = {}

    def define(self, name: str) -> str:
        """Adds the type of a `name`, unless the module has it."""
        if name not in self.blocks:
            schema = self.definitions[name]
            lines = self.dictionary(name, schema) if "properties" in schema else self.alias(name, schema)
            self.blocks[name] = "\n".join(lines)
        return name

    def alias(self, name: str, schema: Schema) -> list[str]:
        """The lines that give a `name` to a `schema`."""
        return [f"{name}: TypeAlias = {self.type_of(schema, name)}", *docstring(schema, "")]

    def dictionary(self, name: str, schema: Schema) -> list[str]:
        """The lines of the `TypedDict` for a `schema`, with its required keys in the order of Rust's fields."""
        required = schema.get("required", [])
        lines = [f"class {name}(TypedDict{', total=False' if name in GIVEN else ''}):", *docstring(schema, "    ")]
        for key in dict.fromkeys([*required, *schema["properties"]]):
            field = schema["properties"][key]
            kind = OWN_TYPES[key] if name == "SceneOptions" and key in OWN_TYPES else self.type_of(field, name)
            kind = kind if key in required or name in GIVEN else f"NotRequired[{kind}]"
            lines += [f"    {key}: {kind}", *docstring(field, "    ")]
        return lines

    def type_of(self, schema: Schema, owner: str) -> str:
        """The annotation for a `schema` that is part of the type called `owner`."""
        if "$ref" in schema:
            reference = schema["$ref"].rsplit("/", 1)[1]
            # Rust's types that share a name are numbered. Those that are not events differ only in their precision.
            name = reference.rstrip(string.digits)
            return self.type_of(self.definitions[reference], owner) if name == "Event" else self.define(name)
        if "properties" in schema:
            name = schema["properties"]["type"]["const"].title().replace("_", "") + owner
            self.definitions[name] = schema
            return self.define(name)
        choices = schema.get("oneOf") or schema.get("anyOf") or schema.get("allOf") or [schema]
        if all("const" in choice or "enum" in choice for choice in choices):
            words = [word for choice in choices for word in choice.get("enum", [choice.get("const")])]
            return f"Literal{words}"
        if choices != [schema]:
            return " | ".join(self.type_of(choice, owner) for choice in choices)
        if isinstance(schema["type"], list):
            return " | ".join(self.type_of({**schema, "type": kind}, owner) for kind in schema["type"])
        if schema["type"] == "array":
            return f"list[{self.type_of(schema['items'], owner)}]"
        return SIMPLE_TYPES[schema["type"]]


def generate() -> str:
    """The text of `descriptions.py`."""
    definitions = json.loads(_native.schema())
    parts = [definitions[name]["properties"] for name in PARTS_OF_SCENE_OPTIONS]
    definitions["SceneOptions"] = {
        "description": "What takes the place of a scene's own values. These are the command's flags.",
        "properties": {key: field for part in parts for key, field in part.items()},
    }
    module = Module(definitions)
    for name in ["SceneOptions", "RaceOptions", "Controls", "VehicleState", "TrainState", "VehicleEvent", "TrainEvent"]:
        module.define(name)
    text = HEAD + "\n" + "\n\n".join(module.blocks.values())
    # The first pass drops any import that no type has needed.
    for action in (["check", "--fix-only", "--select", "F401"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *action, "--stdin-filename", str(TARGET)]
        text = subprocess.run(ruff, input=text, capture_output=True, encoding="utf-8", check=True).stdout
    return text


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    if not parser.parse_args().check:
        TARGET.write_text(generate(), encoding="utf-8")
    elif TARGET.read_text(encoding="utf-8") != generate():
        sys.exit(f"{TARGET.name} is out of date; run scripts/describe.py")
