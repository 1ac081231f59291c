// As IRON prints it for a kernel with a symbol prefix.
aie.device(npu2) {
  %tile = aie.tile(0, 2)
  func.func private @a1b2_greet() attributes {link_with = "bad_linkage.o"}
  aie.core(%tile) {
    func.call @a1b2_greet() : () -> ()
    aie.end
  }
  aie.runtime_sequence() {
  }
}
