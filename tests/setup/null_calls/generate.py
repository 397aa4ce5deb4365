"""Writes the calls of test_setup_null_calls from the public headers, so that a new export is tried at once.

usage: generate.py INCLUDE_FOLDER SAMPLES_HEADER OUTPUT

Each function is called with each pointer NULL in turn and the rest valid, and then with all NULL. A valid
argument is sample_TYPE() where the samples' header declares one, else what some export returns, else zeros.
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

NUMBERS = {"capacity": "ZEROS_SIZE / 64", "size": "1", "count": "1"}
STRINGS = {"path": "sample_path()", "folder": "sample_folder()"}


@dataclass
class Parameter:
    type: str  # with no const, struct or star
    name: str
    depth: int  # of pointers and arrays
    is_const: bool


@dataclass
class Function:
    result: Parameter  # its name is the function's
    parameters: list[Parameter]


def parse_parameter(text: str) -> Parameter:
    if callback := re.search(r"\(\s*\*\s*(\w+)", text):
        return Parameter("callback", callback[1], 1, False)
    words = re.findall(r"\w+", re.sub(r"\[.*?\]", "", text))
    kept = [word for word in words if word not in ("const", "struct")]
    return Parameter(" ".join(kept[:-1]), kept[-1], text.count("*") + text.count("["), words[0] == "const")


def parse_functions(headers: str) -> list[Function]:
    functions = []
    for result, listed in re.findall(r"^KKH_API ([^(;]+)\((.*?)\);", headers, re.MULTILINE | re.DOTALL):
        parts = re.findall(r"(?:\([^()]*\)|[^,(])+", listed) if listed != "void" else []
        functions.append(Function(parse_parameter(result), [parse_parameter(part) for part in parts]))
    return functions


class Writer:
    def __init__(self, headers: str, samples: str) -> None:
        self.functions = parse_functions(headers)
        self.sampled = set(re.findall(r"\bsample_(kkh_\w+)\(void\)", samples))
        self.opaque = set(re.findall(r"typedef struct (\w+) \1;", headers))
        self.sized = set(re.findall(r"typedef struct (\w+) \{\s*size_t size;", headers))
        self.callbacks = set(re.findall(r"typedef [\w *]+?\(?\s*\*?\s*(\w+)\)?\(", headers))
        self.made: list[str] = []  # each after those that it needs
        self.making: set[str] = set()
        self.makers: list[str] = []

    def add_maker(self, kind: str) -> None:
        """Tries each export that returns this opaque type, until one does."""
        self.making.add(kind)
        tries = [
            f"    if (!made_{kind})\n        made_{kind} = (void *){self.call(function, set())};\n"
            for function in self.functions
            if function.result.type == kind and function.result.depth == 1
        ]
        self.makers.append("".join(tries))
        self.made.append(kind)

    def valid(self, parameter: Parameter) -> str:
        kind = parameter.type
        if kind == "callback" or kind in self.callbacks:
            return "NULL"
        if parameter.depth == 0:
            return NUMBERS.get(parameter.name, f"({kind}){{0}}")
        if parameter.depth == 1 and kind in self.sampled:
            return f"(void *)sample_{kind}()"
        if parameter.depth == 1 and kind == "char" and parameter.is_const:
            return STRINGS.get(parameter.name, '"a"')
        if parameter.depth == 1 and kind in self.opaque:
            if kind not in self.making:
                self.add_maker(kind)
            return f"made_{kind}"
        return f"zeros(sizeof({kind}))" if parameter.depth == 1 and kind in self.sized else "zeros(0)"

    def call(self, function: Function, nulls: set[str]) -> str:
        arguments = ["NULL" if each.name in nulls else self.valid(each) for each in function.parameters]
        return f"{function.result.name}({', '.join(arguments)})"

    def write(self) -> str:
        cases = []
        for function in self.functions:
            pointers = [each.name for each in function.parameters if each.depth > 0]
            for nulls in [[name] for name in pointers] + ([pointers] if len(pointers) > 1 else []):
                title = f"{function.result.name} with NULL for {', '.join(nulls)}"
                cases.append((title, self.call(function, set(nulls))))
        lines = ['#include "setup/null_calls/samples.h"']
        lines += [f"static void *made_{kind};" for kind in self.made]
        lines += ["void make_objects(void)", "{", *self.makers]
        lines += [f'    note_object("{kind}", made_{kind});' for kind in self.made]
        lines += ["}"]
        lines += [f"static void call_{at}(void) {{ (void){call}; }}" for at, (_, call) in enumerate(cases)]
        lines += ["const null_call null_calls[] = {"]
        lines += [f'    {{"{title}", call_{at}}},' for at, (title, _) in enumerate(cases)]
        return "\n".join([*lines, "    {NULL, NULL}};", ""])


def main() -> None:
    folder, samples, output = map(Path, sys.argv[1:])
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.h")))
    headers = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    writer = Writer(headers, samples.read_text(encoding="utf-8"))
    if len(writer.functions) != len(re.findall(r"^(?!#).*\bKKH_API\b", headers, re.MULTILINE)):
        sys.exit("generate.py cannot parse one of the KKH_API declarations")
    output.write_text(writer.write(), encoding="utf-8")


if __name__ == "__main__":
    main()
