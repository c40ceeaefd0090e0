"""Turn assembly into machine code, which is kept on disk under the hash of that assembly."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from searchkit.compiler.ordinary.wordwise import Routine, routine_of
from searchkit.compiler.waiting import compiling
from searchkit.support import cache
from searchkit.support.fingerprints.digests import digest_of

_RARELY = '!0 = !{!"branch_weights", i32 1, i32 2000}'
OWN = "searchkit.own."  # begins the names that `link` gives the addresses of
_loaded: set[str] = set()
_shared: dict[str, int] = {}  # the routines that all programs call at one address


@functools.cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


@functools.cache
def _own_source() -> bytes:
    """It has the settings that the code is compiled with."""
    return Path(__file__).read_bytes()


def _target() -> Any:
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    near = {"reloc": "pic", "codemodel": "small"} if target.name.startswith("x86") else {}
    return target.create_target_machine(name, features, opt=2, jit=True, **near)  # direct calls


@functools.cache
def _engine() -> Any:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())


def share(functions: Sequence[Any]) -> list[int]:
    """The addresses of some of the runtime's functions. What they call is compiled only once."""
    routines = list(map(routine_of, functions))
    if not _shared:
        whole = [each for each in _reached(routines) if not each.is_inline]
        text = _module([], routines)
        for name in (each.signature.heading for each in whole):
            text = text.replace(f"define internal {name}", f"define {name}")
        names = [each.signature.name for each in whole]
        _shared.update(zip(names, _load("runtime", text, names), strict=True))
    return [_shared[each.signature.name] for each in routines]


def link(title: str, texts: Sequence[str], callees: Iterable[Routine], names: Sequence[str]) -> Any:
    """The addresses of functions with these names after `OWN`."""
    text = _module(texts, callees)
    prefix = f"{OWN}{digest_of(text)}."
    return _load(title, text.replace(OWN, prefix), [prefix + name for name in names])


def _reached(routines: Iterable[Routine]) -> list[Routine]:
    found = list(dict.fromkeys(routines))
    for routine in found:
        if routine.signature.name not in _shared:
            found += [callee for callee in routine.callees if callee not in found]
    return found


def _module(texts: Sequence[str], callees: Iterable[Routine]) -> str:
    parts = [*texts, _RARELY]
    for routine in _reached(callees):
        if routine.signature.name in _shared:
            parts.append(f"declare {routine.signature.heading} nounwind")
        else:
            parts += routine.text, *routine.declarations
    return "\n".join(dict.fromkeys(parts))


def _load(title: str, text: str, names: Sequence[str]) -> list[int]:
    key = digest_of(text, llvmlite.__version__, _processor(), _own_source())
    if key not in _loaded:
        path = cache.path_of("code", title, key)
        try:
            code = bytes(cache.read(path, key))
        except (OSError, cache.DamagedFileError):
            with compiling():
                code = _compile(text)
            cache.write_if_possible(path, key, code)
        _engine().add_object_file(llvm.ObjectFileRef.from_data(code))
        _engine().finalize_object()
        _loaded.add(key)
    return [_engine().get_function_address(name) for name in names]


def _compile(text: str) -> bytes:
    target, module = _target(), llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False  # the loops are short
    builder = llvm.create_pass_builder(target, tuning)
    builder.getModulePassManager().run(module, builder)
    return target.emit_object(module)  # type: ignore[no-any-return]
