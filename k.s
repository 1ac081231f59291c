.globl f
f:
mov p4, p0
mov p5, p1
vlda wl4, [p4, #0]
vlda wh4, [p4, #32]
movxm m7, #64
padda [p4], m7
nop
nop
nop
nop
nop
nop
vlda bmll1, [p4, #0]
vlda bmlh1, [p4, #64]
vlda bmhl1, [p4, #128]
vlda bmhh1, [p4, #192]
movxm m7, #256
padda [p4], m7
nop
nop
nop
nop
nop
nop
movxm r2, #248
vmac dm0, dm1, x4, x4, r2
nop
nop
nop
nop
nop
nop
nop
nop
nop
vst bmll0, [p5, #0]
vst bmlh0, [p5, #64]
vst bmhl0, [p5, #128]
vst bmhh0, [p5, #192]
movxm m7, #256
padda [p5], m7
vlda bmll1, [p4, #0]
vlda bmlh1, [p4, #64]
vlda bmhl1, [p4, #128]
vlda bmhh1, [p4, #192]
movxm m7, #256
padda [p4], m7
nop
nop
nop
nop
nop
nop
mov p0, p4
movxm m7, #64
padda [p4], m7
lda r2, [p0, #0]
nop
nop
nop
nop
nop
nop
nop
nop
nop
vmac dm0, dm1, x4, x4, r2
nop
nop
nop
nop
nop
nop
nop
nop
nop
vst bmll0, [p5, #0]
vst bmlh0, [p5, #64]
vst bmhl0, [p5, #128]
vst bmhh0, [p5, #192]
movxm m7, #256
padda [p5], m7
nop
nop
nop
nop
nop
nop
nop
nop
ret lr
nop
nop
nop
nop
nop