// The macros by which Peano names the machine, its modes and its registers.
#pragma once

// The model is the version of AMD's machine description that the intrinsics follow. aie_api
// chooses by it.
// NOLINTBEGIN(bugprone-reserved-identifier)
#if __AIE_ARCH__ == 20
#define __AIE2__
#define __AIE_ARCH_NAME__ AIE2
#define __AIE_ARCH_NAME_STR__ "AIE2"
#define __AIE_MODEL_VERSION__ 10500
#define __AIE_ARCH_MODEL_VERSION__ 20010500
#define __AIE_MODEL_VERSION_NAME_STR__ "aie2_arch_r1p5"
#define AIE_VECTOR_LDST_ALIGN 32
#else
#define __AIE2P__
#define __AIE_ARCH_NAME__ AIE2P
#define __AIE_ARCH_NAME_STR__ "AIE2P"
#define __AIE_MODEL_VERSION__ 11500
#define __AIE_ARCH_MODEL_VERSION__ 21011500
#define __AIE_MODEL_VERSION_NAME_STR__ "aie2p_arch_r1p15"
#define AIE_VECTOR_LDST_ALIGN 64
#endif
// NOLINTEND(bugprone-reserved-identifier)

// The codes of set_rnd.
#define rnd_floor 0
#define rnd_ceil 1
#define rnd_sym_floor 2
#define rnd_sym_ceil 3
#define rnd_neg_inf 8
#define rnd_pos_inf 9
#define rnd_sym_zero 10
#define rnd_sym_inf 11
#define rnd_conv_even 12
#define rnd_conv_odd 13

// Fields of instructions. No intrinsic takes them.
#define cmp_seq 0
#define cmp_sne 1
#define cmp_sge 2
#define cmp_slt 3
#define cmp_sgeu 6
#define cmp_sltu 7
#define ups_shrt 0
#define ups_long 1
#define ups_nohi 0
#define ups_dohi 1

// The numbers of the control and status registers.
#if __AIE_ARCH__ == 20
#define crVaddSign 0
#define crF2FMask 1
#define crF2IMask 2
#define crFPMask 3
#define crMCDEn 4
#define crPackSign 5
#define crRnd 6
#define crSCDEn 7
#define crSRSSign 8
#define crSat 9
#define crUPSSign 10
#define crUnpackSign 11
#else
#define crSat 0
#define crRnd 1
#define crFPMask 2
#define crF2IMask 3
#define crF2FMask 4
#define crF2BMask 5
#define crSRSMode 6
#define crUPSMode 7
#define crUnpackSize 8
#define crPackSize 9
#define srsSign0 10
#define srsSign1 11
#define upsSign0 12
#define upsSign1 13
#define packSign0 14
#define packSign1 15
#define unpackSign0 16
#define unpackSign1 17
#define vaddSign0 18
#define vaddSign1 19
#define crSCDEn 20
#define crMCDEn 21
#define crFPNlfMask 22
#define crFPCnvFx2FlMask 23
#define crFPCnvFl2FxMask 24
#define srCarry 25
#define srSS0 26
#define srMS0 27
#define srSRS_of 28
#define srUPS_of 29
#define srSparse_of 30
#define srFifo_of 31
#define srFifo_uf 32
#define srFPFlags 33
#define srF2IFlags 34
#define srF2FFlags 35
#define srF2BFlags 36
#define srFPNlf 37
#define srFPCnvFx2Fl 38
#define srFPCnvFl2Fx 39
#endif
