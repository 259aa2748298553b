"""Makes a command's options from its functions' signatures, so that each is declared once.

A parameter is an option if it is `Annotated[type, help]`, or `Annotated[type, help, usage]`.
Its usage is `--its-name` unless it says otherwise:

    "STUDY"                 an argument without a flag
    "--out DIR"             a flag, and what help calls its value
    "--session CODE ..."    a flag that may be repeated

Signatures are read from the source, because importing a command can take a second and help should
not. So a signature can use only built-in names, and those imported from the LIGHT modules.
"""

import ast
from argparse import REMAINDER, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections import OrderedDict
from collections.abc import Callable, Container, Mapping
from functools import cache, wraps
from importlib.util import find_spec
from inspect import BoundArguments, Parameter, signature, unwrap
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

LIGHT = {"argparse", "collections.abc", "pathlib", "typing"}
LIGHT |= {"coordlab", "coordlab.inputs", "coordlab.options"}


def add_command(parser: ArgumentParser, name: str, without: Container[str] = ()) -> None:
    """Give the parser the help and options of a module in coordlab/commands."""
    module = f"coordlab.commands.{name}"
    parser.description = ast.get_docstring(_source(module))
    parser.formatter_class = RawDescriptionHelpFormatter
    for option in (_options(module, name) | _options(module, "run")).values():
        if option.name not in without:
            _add_option(parser, option)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


@cache
def _source(module: str) -> ast.Module:
    spec = find_spec(module)
    assert spec and spec.origin
    return ast.parse(Path(spec.origin).read_bytes())


def _options(module: str, function: str) -> dict[str, Parameter]:
    """Those of a function that the module defines or imports."""
    outline: list[ast.stmt] = []
    for node in _source(module).body:
        if isinstance(node, ast.ImportFrom):
            if node.module in LIGHT:
                outline.append(node)
            elif function in (alias.name for alias in node.names):
                return _options(str(node.module), function)
        elif isinstance(node, ast.FunctionDef) and node.name == function:
            outline += ast.parse(f"def {function}({ast.unparse(node.args)}): ...").body
    scope: dict[str, Any] = {}
    exec(compile(ast.Module(outline, []), module, "exec"), scope)
    parameters = signature(scope[function]).parameters
    return {name: p for name, p in parameters.items() if get_origin(p.annotation) is Annotated}


def _add_option(parser: ArgumentParser, option: Parameter) -> None:
    kind, text, *usage = get_args(option.annotation)
    flag, *words = usage[0].split() if usage else [f"--{option.name.replace('_', '-')}"]
    kinds = (kind, *get_args(kind))
    required = option.default is option.empty
    default = None if required else option.default
    if default or (default == 0 and default is not False):
        text += f" (default: {default})"
    how = {"help": text.replace("%", "%%"), "default": default}

    if not flag.startswith("-"):
        many: dict[object, str] = {option.VAR_POSITIONAL: "*", option.VAR_KEYWORD: REMAINDER}
        count = many.get(option.kind, None if required else "?")
        parser.allow_abbrev &= count != REMAINDER  # another parser's --s is not short for ours
        parser.add_argument(option.name, metavar=flag, nargs=count, **how)
    elif bool in kinds:
        parser.add_argument(flag, dest=option.name, action="store_true", **how)
    elif "..." in words:
        how = {"help": f"{how['help']}; may be repeated", "metavar": words[0]}
        parser.add_argument(flag, dest=option.name, action="append", **how)
    else:
        how["type"] = next((one for one in kinds if one in (int, float)), str)
        how["choices"] = next((get_args(one) for one in kinds if get_origin(one) is Literal), None)
        how["metavar"] = words[0] if words else None
        parser.add_argument(flag, dest=option.name, required=required, **how)


def taken_by(function: Callable[..., object], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that a function or class has parameters for."""
    # A pydantic model that has yet to be built has fields, but no signature.
    names = getattr(function, "model_fields", None) or signature(function).parameters
    return {name: values[name] for name in names if name in values}


def call(function: Callable[..., Any], args: Namespace) -> Any:
    """Call it with its options from a parsed command line, and without `for_python`'s step."""
    given = taken_by(function, vars(args) | {"args": args})
    if given.get("changes"):
        from coordlab.studies import parse_change

        given["changes"] = dict(map(parse_change, given["changes"]))
    bound = BoundArguments(signature(function), OrderedDict(given))
    return unwrap(function)(*bound.args, **bound.kwargs)


def for_python[**P, Found, Returned](
    convert: Callable[[Found], Returned],
) -> Callable[[Callable[P, Found]], Callable[P, Returned]]:
    """Python's callers get the result converted. The command gets it whole, without pandas."""

    def decorate(function: Callable[P, Found]) -> Callable[P, Returned]:
        @wraps(function)
        def converted(*args: P.args, **kwargs: P.kwargs) -> Returned:
            return convert(function(*args, **kwargs))

        returned = signature(convert).return_annotation
        vars(converted)["__signature__"] = signature(function).replace(return_annotation=returned)
        return converted

    return decorate
