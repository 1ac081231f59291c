# An object for LLVM's yaml2obj. Its code is "movxm p0, #0", "jl #0" and "nop" for AIE2.
--- !ELF
FileHeader:
  Class: [[CLASS=ELFCLASS32]]
  Data: ELFDATA2LSB
  OSABI: [[ABI=0]]
  Type: [[TYPE=ET_REL]]
  Machine: [[MACHINE=264]]
Sections:
  - {Name: .comment, Type: SHT_PROGBITS, Content: "00"}
  - Name: .text
    Type: SHT_PROGBITS
    Flags: [SHF_ALLOC, SHF_EXECINSTR]
    Address: [[ADDRESS=0]]
    Content: "[[CODE=5500600000001501000000000100]]"
  - {Name: .bss, Type: SHT_NOBITS, Flags: [SHF_ALLOC, SHF_WRITE], Size: 64}
  - Name: .rela.text
    Type: SHT_RELA
    Info: .text
    Relocations:
      - {Offset: [[OFFSET=6]], Symbol: helper, Type: 0}
      - {Offset: 0, Symbol: buffer, Type: 42, Addend: 8}
Symbols:
  - {Name: buffer, Type: STT_OBJECT, Section: .bss, Value: [[BUFFER=0]], Size: 64}
  - {Name: first, Type: STT_FUNC, Section: .text, Binding: STB_GLOBAL, Value: [[ADDRESS=0]]}
  - {Name: "[[NAME=second]]", Type: STT_FUNC, Section: .text, Binding: STB_WEAK, Value: [[SECOND=12]]}
  - {Name: helper, Binding: STB_GLOBAL}
