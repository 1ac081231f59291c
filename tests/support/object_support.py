"""Assembly that needs no care for timing, and ELF files made from it by LLVM's yaml2obj."""

import json
import os
import subprocess
from pathlib import Path

ELF_FLAGS_OFFSET = 36
ELF_FLAGS = {"aie2": 2, "aie2p": 3}
TARGETS = list(ELF_FLAGS)


def nops(count):
    return "nop\n" * count


def function(name, body):
    """Each line has landed before the next issues, and a jump has its delay slots."""
    text = f".p2align 4\n.globl {name}\n.type {name}, @function\n{name}:\n"
    for line in [*map(str.strip, body.strip().splitlines()), "ret lr"]:
        is_aligned = line.startswith("jl ") or line.endswith(":")
        text += ".p2align 4\n" * is_aligned + line + "\n" + nops(0 if line.endswith(":") else 11)
    return text


def grow_stack(target, size):
    return f"{'padda' if target == 'aie2' else 'paddxm'} [sp], #{size}"


def write_object(name, assembly, target, data=None, address=None, dwarf=None):
    """`data` has the bytes of each variable. An `address` for its code makes an executable."""
    Path("object.s").write_text(assembly)
    command = [os.environ["TILESIM"], "disassemble", "object.s", "--target", target, "--json"]
    listing = json.loads(subprocess.check_output(command))
    Path("object.s").unlink()
    bundles, data = listing["bundles"], data or {}
    code = "".join(bundle["bytes"] for bundle in bundles)
    flags = ["SHF_ALLOC", "SHF_EXECINSTR"]
    sections = [
        dict(Name=".text", Type="SHT_PROGBITS", Flags=flags, Address=address or 0, Content=code)
    ]
    symbols = []
    for variable, content in data.items():
        section = f".data.{variable}"
        sections.append(
            dict(
                Name=section,
                Type="SHT_PROGBITS",
                Flags=["SHF_ALLOC", "SHF_WRITE"],
                AddressAlign=64,
                Content=content.hex(),
            )
        )
        symbols.append(
            dict(Name=variable, Type="STT_OBJECT", Section=section, Binding="STB_GLOBAL")
        )
    for symbol in listing["symbols"]:
        if symbol["name"] in data:
            continue
        entry = dict(Name=symbol["name"], Binding=f"STB_{symbol['binding'].upper()}")
        if symbol["address"] is not None:
            kind = "STT_FUNC" if symbol["kind"] == "function" else "STT_NOTYPE"
            entry |= dict(Type=kind, Section=".text", Value=symbol["address"] + (address or 0))
        symbols.append(entry)
    relocations = [
        dict(Offset=bundle["address"], Symbol=each["symbol"], Addend=each["addend"], Type=0)
        for bundle in bundles
        for each in bundle["relocations"]
    ]
    sections.append(dict(Name=".rela.text", Type="SHT_RELA", Info=".text", Relocations=relocations))
    kind = "ET_REL" if address is None else "ET_EXEC"
    description = dict(
        FileHeader=dict(Class="ELFCLASS32", Data="ELFDATA2LSB", Type=kind, Machine=264),
        Sections=sections + (dwarf or {}).get("Sections", []),
        Symbols=sorted(symbols, key=lambda symbol: symbol["Binding"] != "STB_LOCAL"),
    )
    if dwarf:
        description["DWARF"] = dwarf["DWARF"]
    text = "--- !ELF\n" + json.dumps(description)
    image = bytearray(subprocess.check_output(["yaml2obj-19"], input=text.encode()))
    image[ELF_FLAGS_OFFSET] = ELF_FLAGS[target]
    Path(name).write_bytes(image)
    return name


def dwarf_for(source, lines, end):
    """For write_object: `lines` has the line that starts at each offset, and code ends at `end`."""
    opcodes = [dict(Opcode="DW_LNS_extended_op", ExtLen=5, SubOpcode="DW_LNE_set_address", Data=0)]
    offset, line = 0, 1
    for next_offset, next_line in lines.items():
        opcodes.append(dict(Opcode="DW_LNS_advance_pc", Data=next_offset - offset))
        opcodes.append(dict(Opcode="DW_LNS_advance_line", SData=next_line - line, Data=0))
        opcodes.append(dict(Opcode="DW_LNS_copy", Data=0))
        offset, line = next_offset, next_line
    opcodes.append(dict(Opcode="DW_LNS_advance_pc", Data=end - offset))
    opcodes.append(
        dict(Opcode="DW_LNS_extended_op", ExtLen=1, SubOpcode="DW_LNE_end_sequence", Data=0)
    )
    forms = {"low_pc": "addr", "high_pc": "data4", "stmt_list": "sec_offset"}
    attributes = [
        dict(Attribute=f"DW_AT_{key}", Form=f"DW_FORM_{form}") for key, form in forms.items()
    ]
    unit = dict(Code=1, Tag="DW_TAG_compile_unit", Children="DW_CHILDREN_no", Attributes=attributes)
    values = [dict(Value=value) for value in (0, end, 0)]
    table = dict(
        Version=4,
        MinInstLength=1,
        MaxOpsPerInst=1,
        DefaultIsStmt=1,
        LineBase=251,
        LineRange=14,
        OpcodeBase=13,
        Files=[dict(Name=source, DirIdx=0, ModTime=0, Length=0)],
        Opcodes=opcodes,
    )
    # Both addresses are those of the first function. These are their offsets in DWARF 4.
    addresses = {".debug_info": 12, ".debug_line": 37 + len(source)}
    return dict(
        DWARF=dict(
            debug_abbrev=[dict(Table=[unit])],
            debug_info=[dict(Version=4, AddrSize=4, Entries=[dict(AbbrCode=1, Values=values)])],
            debug_line=[table],
        ),
        Sections=[dict(Name=name, Type="SHT_PROGBITS") for name in addresses]
        + [
            dict(
                Name=".rela" + name,
                Type="SHT_RELA",
                Info=name,
                Relocations=[dict(Offset=offset, Symbol="f", Type=0)],
            )
            for name, offset in addresses.items()
        ],
    )
