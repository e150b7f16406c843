"""The schema, `berth new` and shell completion."""

import json
import re
import subprocess

import jsonschema
import pytest


@pytest.fixture
def schema(berth):
    return json.loads(berth("schema").stdout)


def scenario_files(*folders):
    files = [path for folder in folders for path in sorted(folder.rglob("*.json"))]
    return [path for path in files if '"berth"' in path.read_text()[:200]]


def objects_in(schema, node, value, pointer=""):
    """The pointer and the schema of each object in a scenario whose keys the schema lists."""
    if "$ref" in node:
        yield from objects_in(schema, schema["$defs"][node["$ref"].split("/")[-1]], value, pointer)
    for choice in node.get("anyOf", []):
        if jsonschema.Draft202012Validator({**choice, "$defs": schema["$defs"]}).is_valid(value):
            yield from objects_in(schema, choice, value, pointer)
            break
    if isinstance(value, list) and "items" in node:
        for index, item in enumerate(value):
            yield from objects_in(schema, node["items"], item, f"{pointer}/{index}")
    if isinstance(value, dict) and node.get("type") == "object":
        if "properties" in node:
            yield pointer, node
        for key, item in value.items():
            inner = node.get("properties", {}).get(key, node["additionalProperties"])
            yield from objects_in(schema, inner, item, f"{pointer}/{key}")


def parts_of(node):
    if isinstance(node, dict):
        yield node
    for item in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
        yield from parts_of(item)


def test_the_schema_is_sound_and_describes_every_key(schema):
    jsonschema.Draft202012Validator.check_schema(schema)
    for node in parts_of(schema):
        for key, rule in node.get("properties", {}).items():
            assert "description" in rule or "description" in schema["$defs"][rule["$ref"].split("/")[-1]], key


def test_the_schema_has_the_very_keys_that_the_readers_ask_for(schema, source):
    described = {key for node in parts_of(schema) for key in node.get("properties", {})}
    readers = "".join(path.read_text() for path in (source / "lib/berth/io").rglob("*.cpp"))
    lists = re.findall(r"allow\(\s*\{(.*?)\}", readers, re.S)
    allowed = {key for keys in lists for key in re.findall(r'"(.*?)"', keys)}
    assert allowed - described == set()
    assert {key for key in described if f'"{key}"' not in readers} == set()


def test_the_schema_and_the_reader_accept_every_scenario(berth, schema, source):
    validator = jsonschema.Draft202012Validator(schema)
    files = scenario_files(source / "scenarios", source / "validation")
    assert len(files) > 50
    for path in files:
        validator.validate({**json.loads(path.read_text()), "$schema": "berth.schema.json"})
        berth("check", path, "--set", '/$schema="berth.schema.json"')


def test_the_schema_accepts_the_shared_scenarios(schema, shared):
    for path in scenario_files(shared / "reference"):
        jsonschema.Draft202012Validator(schema).validate(json.loads(path.read_text()))


@pytest.mark.long
def test_both_refuse_an_unknown_key_and_a_missing_one_in_every_kind_of_object(berth, schema, source):
    tried = set()
    for path in scenario_files(source / "scenarios", source / "validation"):
        for pointer, node in objects_in(schema, schema, json.loads(path.read_text())):
            if id(node) in tried:
                continue
            tried.add(id(node))
            assert node["additionalProperties"] is False
            assert "unknown key 'zzz'" in berth("check", path, "--set", f"{pointer}/zzz=1", status=2).stderr
            for key in node.get("required", []):
                berth("check", path, "--set", f"{pointer}/{key}=null", status=2)
    assert len(tried) > 30


def test_new_starts_from_each_example_with_its_files_and_replaces_nothing(berth, source):
    names = re.findall(r"^\w+$", berth("new", "--list").stdout, re.M)
    assert names == sorted(path.stem for path in (source / "scenarios").glob("*.json"))
    for name in names:
        berth("new", f"{name}/mine.json", "--from", name)
        berth("check", f"{name}/mine.json")
    assert "Wrote docking.json" in berth("new").stdout
    assert "never replaces" in berth("new", "docking.json", "--from", "apollo", status=2).stderr
    assert (berth.folder / "docking.json").read_text() == (source / "scenarios/docking.json").read_text()
    assert "did you mean 'apollo'?" in berth("new", "--from", "apolo", status=2).stderr


def test_bash_completes_commands_and_their_options(berth):
    def completions(*words):
        script = berth("completion", "bash").stdout
        script += 'COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _berth; echo "${COMPREPLY[@]}"'
        return subprocess.check_output(["bash", "-c", script, "-", "berth", *words], text=True).split()

    assert completions("ru") == ["run"]
    assert completions("run", "a.json", "--check") == ["--checkpoint-every"]
    assert completions("run", "sce") == []  # Left to the shell, which offers files.
    assert "-l checkpoint-every" in berth("completion", "fish").stdout
    assert "choose bash, zsh or fish" in berth("completion", "csh", status=2).stderr
