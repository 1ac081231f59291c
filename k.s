.globl f
f:
mov p4, p0
mov p5, p1
movxm r2, #28
vmul.f dm0, x0, x2, r2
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