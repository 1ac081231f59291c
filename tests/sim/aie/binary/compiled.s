// AIE2 assembly with all that a compiler writes round the code.
	.file	"scale.cc"
	.file	1 "/a;b" "scale.cc"
	.section	.text.scale,"axG",@progbits,scale,comdat
	.weak	scale                           // -- Begin function
	.p2align	4
	.type	scale,@function
scale:                                  // @scale
.Lfunc_begin0:
	.cfi_startproc
	.loc	1 3 0 prologue_end
	mova	r0, #1;		movxm	p0, ##(table+8)
	movxm	le, #.Lend
	.p2align	5
.Lend:
	nopb	;		nopa	;		nops	;		jl	#helper;		nopv
	ret lr
.Lfunc_end0:
	.size	scale, .Lfunc_end0-scale
	.cfi_endproc
	.section	.stack_sizes,"o",@progbits,.text.scale
	.word	.Lfunc_begin0
	.uleb128 32
	.type	table,@object
	.section	.rodata.table,"a",@progbits
	.p2align	2, 0x0
table:
	.short	-2, 0x1234
	.word	scale
	.asciz	"a//\"\101\n"
	.space	2, 7
	.size	table, 16
	.local	count
	.comm	count,4,4
	.section	.debug_info,"",@progbits
.Lunit:
	.word	.Lunit_end-.Lunit
.Lunit_end:
	.section	".linker-options","e",@llvm_linker_options
	.ident	"a compiler"
	.addrsig
	.addrsig_sym table
