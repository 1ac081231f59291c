#include "sim/aie/design/mlir/custom_forms.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>

#include "sim/aie/design/mlir/parser.hpp"

namespace tilesim::design {
namespace {

struct Row {
  std::string_view names, text;
};

// A row serves each form that its operations have had since January 2025.
// clang-format off
constexpr Row forms[] = {
    {"builtin.module hal.executable hal.executable.variant", "?(@sym_name) #0"},

    // Tiles, and what they hold
    {"aie.device", "($device.Device) @sym_name #0"},
    {"aie.device", "($device.UnnamedDevice) #0"},
    {"aie.tile", "($col, $row)"},
    {"aie.logical_tile", "<$tile_type.TileType>($col, $row)"},
    {"aie.logical_tile", "<$tile_type.TileType>($col, ?)"},
    {"aie.logical_tile", "<$tile_type.TileType>(?, $row)"},
    {"aie.logical_tile", "<$tile_type.TileType>(?, ?)"},
    {"aie.core aie.mem aie.memtile_dma aie.shim_dma aie.switchbox aie.shim_mux", "(%0) #0"},
    {"aie.buffer", "(%0) : !results ?(= $initial_value)"},
    {"aie.external_buffer", ": !results"},
    {"aie.lock", "(%0 ?(, $lockID))"},
    {"aie.use_lock", "(%0, $action.LockAction ?(, %1) ?(, $value) ?(, $blocking.Blocking))"},
    {"aie.end", ""},

    // Streams
    {"aie.flow", "(%0, $source_bundle.Bundle : $source_channel, %1, $dest_bundle.Bundle : $dest_channel)"},
    {"aie.packet_flow aiex.bp_id", "($ID) #0"},
    {"aie.packet_source aie.packet_dest aiex.multi_dest aiex.bp_dest", "<%0, $bundle.Bundle : $channel>"},
    {"aiex.multicast aiex.broadcast_packet", "(%0, $bundle.Bundle : $channel) #0"},
    {"aie.connect", "<$source_bundle.Bundle : $source_channel, $dest_bundle.Bundle : $dest_channel>"},
    {"aie.amsel", "<$arbiterID>($msel)"},
    {"aie.masterset", "($dest_bundle.Bundle : $dest_channel, %0..)"},
    {"aie.packet_rules", "($source_bundle.Bundle : $source_channel) #0"},
    {"aie.rule", "($mask, $value, %0)"},
    {"aie.wire", "(%0 : $source_bundle.Bundle, %1 : $dest_bundle.Bundle)"},
    {"aie.cascade_flow", "(%0, %1)"},
    {"aie.configure_cascade", "(%0, $inputDir.Bundle, $outputDir.Bundle)"},
    {"aie.get_stream", "(%0 : !0) : !results"},
    {"aie.put_stream", "(%0 : !0, %1 : !1)"},
    {"aie.get_cascade", "() : !results"},
    {"aie.put_cascade", "(%0 : !0)"},
    {"aie.event", "($val)"},

    // DMA programs
    {"aie.dma", "($channel_dir.Direction, $channel_index) [#0..]"},
    {"aie.dma_start", "($channel_dir.Direction, $channel_index, ^0, ^1)"},
    {"aie.dma_start", "($channel_dir.Direction, $channel, ^0, ^1)"},
    {"aie.dma_bd", "(%0 : !0 ?(offset = %1) ?(offset = $static_offset) ?(len = %2) ?(len = $static_len)"
                   " ?(sizes = [$static_sizes.3]) ?(strides = [$static_strides.4]) ?(pad [$pad_dimensions.items]))"},
    {"aie.dma_bd_packet", "($packet_type, $packet_id)"},
    {"aie.next_bd", "^0"},
    {"aie.shim_dma_allocation", "@sym_name($channel_dir.Direction, $channel_index, $col ?(, $packet))"},
    {"aie.shim_dma_allocation", "@sym_name(%0, $channel_dir.Direction, $channel_index ?(, $packet))"},

    // Object FIFOs
    {"aie.objectfifo", "@sym_name(%0 ?(dimensionsToStream [$dimensionsToStream.items]),"
                       " {each(%1.. ?(dimensionsFromStream $dimensionsFromStreamPerConsumer.items))}, $elemNumber)"
                       " : $elemType ?(-> $consumerElemType) ?(= $initValues)"},
    {"aie.objectfifo.link", "$fifoIns -> $fifoOuts($src_offsets $dst_offsets)"},
    {"aie.objectfifo.allocate", "@objFifo_name(%0)"},
    {"aie.objectfifo.acquire", "@objFifo_name(?($port.Port,) $size) : !results"},
    {"aie.objectfifo.acquire", "@objFifo_name(?($port.Port,) $results) : !results"},
    {"aie.objectfifo.release", "@objFifo_name(?($port.Port,) $size)"},
    {"aie.objectfifo.subview.access", "%0[$index] : !0 -> !results"},
    {"aie.objectfifo.register_external_buffers", "@objFifo_name(%0, {%1..}) : (!1..)"},
    {"aie.objectfifo.pool", "@sym_name(%0) : $elemType"},
    {"aie.objectfifo.core_endpoint aie.objectfifo.dma_endpoint", "@sym_name(%0) $role.Role @pool"},
    {"aie.objectfifo.dangling_endpoint", "@sym_name(%0) $bundle.Bundle"},
    {"aie.objectfifo.flow", "from @source to $destinations"},
    {"aie.objectfifo_rearm_binding", "@sym_name channels(?(%0 : !0)) locks(?(%1 : !1))"},

    // Sequences
    {"aie.runtime_sequence aiex.runtime_sequence aie.bd_chain", "?(@sym_name) (each(%arg0.. : !arg0..)) #0"},
    {"aiex.configure", "@symbol #0"},
    {"aiex.run", "@runtime_sequence_symbol(%0..) : (!0..)"},
    {"aiex.npu.dma_memcpy_nd", "(?($x, $y,) %0[$static_offsets.1][$static_sizes.2][$static_strides.3]"
                               " ?(, packet = $packet)) : !0"},
    {"aiex.dma_configure_task", "(%0, $direction.Direction, $channel ?(, $packet))"
                                " ?(repeat %1 : !1) ?(bd_id %2 : !2) #0"},
    {"aiex.dma_configure_task_for", "@alloc ?(repeat %0 : !0) #0"},
    {"aiex.dma_start_task aiex.dma_await_task aiex.dma_free_task aiex.core_reset", "(%0)"},
    {"aiex.dma_start_bd_chain", "@symbol(%but_last) : (!but_last) on (%last, $direction.Direction, $channel)"},
    {"aiex.dma_start_bd_chain_for", "@symbol(%0..) : (!0..) for @alloc"},
    {"aiex.dma_bd_pool_pop", "($column, $row) : !results"},
    {"aiex.dma_bd_pool_push", "($column, $row) bd_id %0 : !0"},
    {"aiex.dma_channel_reset", "(%0, $direction.Direction, $channel)"},
    {"aiex.dma_channel_reset_for", "(@objfifo)"},
    {"aiex.set_lock", "(%0, ?(%1) ?($value))"},
    {"aiex.npu.rtp_write", "(@buffer, $index, ?(%0) ?($value)) ?(: !0)"},
    {"aiex.npu.push_queue", "($column, $row, $direction.Direction : $channel) ?(bd_id %1 repeat %0 : !1, !0)"},
    {"aiex.npu.write32 aiex.npu.maskwrite32 aiex.npu.sync aiex.npu.blockwrite"
     " aiex.npu.assert_bd_field aiex.npu.assert_bd_divisible", "?((%0..) : !0..)"},
    {"aiex.npu.blockwrite_values", "(%0 : !0) values %1.. : !1.."},
    {"aiex.npu.address_patch", "(%1 : !1) addr %0 : !0"},
    {"aiex.npu.address_patch", "?((%0 : !0))"},
    {"aiex.npu.dma_wait aiex.npu.writebd aiex.npu.load_pdi aiex.npu.preempt aiex.control_packet"
     " aiex.npu.create_scratchpad aiex.sync_scratchpad_parameters_from_host", ""},
    {"aiex.npu.update_from_scratchpad", "?(<$func.ScratchpadFunction>)"},
    {"aiex.scratchpad_parameter", "@sym_name : $type"},
    {"aiex.read_scratchpad_parameter", "@parameter : !results"},

    // Trace
    {"aie.trace aie.trace.config", "@sym_name(%0) #0"},
    {"aie.trace.mode", "$mode.TraceMode"},
    {"aie.trace.event", "$event ?(label = $label)"},
    {"aie.trace.packet", "?(id = $id) type = $type.TraceUnit"},
    {"aie.trace.port", "<$slot> port = $port.Bundle channel = $channel direction = $direction.Direction"},
    {"aie.trace.start aie.trace.stop", "?(broadcast = $broadcast) ?(event = $event)"},
    {"aie.trace.combo_event", "<$slot> $eventA $logic.ComboLogic $eventB"},
    {"aie.trace.edge_event", "<$slot> event = $event trigger = $trigger.Trigger"},
    {"aie.trace.reg", "register = $reg_name ?(field = $field) value = $value ?(mask = $mask)"},
    {"aie.trace.host_config", ""},
    {"aie.trace.start_config", "@trace_config"},

    // Control flow
    {"func.func", "@sym_name(each(?(%arg0.. :) $function_type.inputs)) ?(-> ($function_type.results)) ?(#0)"},
    {"func.call", "@callee(%0..) : (!0..) -> (!results)"},
    {"func.return scf.yield affine.yield", "?(%0.. : !0..)"},
    {"scf.for", "?(unsigned $unsignedCmp) %arg0 = %0 to %1 step %2"
                " ?(iter_args(each(%arg1.. = %3..)) -> (!results)) : !0 #0"},
    {"scf.while", "(each(%arg0.. = %0..)) : (!0..) -> (!results) #0 do #1"},
    {"scf.condition", "(%0) ?(%1.. : !1..)"},
    {"scf.if", "%0 ?(-> (!results)) #0 ?(else #1)"},
    {"scf.index_switch", "%0 ?(-> !results) each(case $cases.items #1..) default #0"},
    {"scf.execute_region", "?(-> (!results)) #0"},
    {"scf.parallel", "(%arg0..) = (%0) to (%1) step (%2) ?(init (%3) -> (!results)) #0"},
    {"scf.forall", "(%arg0..) = ($staticLowerBound.0) to ($staticUpperBound.1) step ($staticStep.2) #0"},
    {"scf.reduce scf.forall.in_parallel", "?((%0..)) ?(#0..)"},
    {"cf.br", "^0 ?((%0.. : !0..))"},
    {"cf.cond_br", "%0, ^0 ?((%1 : !1)), ^1 ?((%2 : !2))"},
    {"cf.switch", "%0 : !0, [default: ^0 ?((%1))"
                  " ?(, each($case_values.items : ^1.. ?((%2.case_operand_segments))))]"},
    {"cf.assert", "%0, $msg"},
    {"affine.for", "%arg0 = max $lowerBoundMap(%0) to min $upperBoundMap(%1) step $step"
                   " ?(iter_args(each(%arg1.. = %2)) -> (!results)) #0"},
    {"affine.if", "$condition(%0..) ?(-> (!results)) #0 ?(else #1)"},

    // Arithmetic
    {"arith.constant", "$value : !results"},
    {"arith.cmpi", "$predicate.IntegerPredicate, %0, %1 : !0"},
    {"arith.cmpf", "$predicate.FloatPredicate, %0, %1 : !0"},
    {"arith.select", "%0, %1, %2 : !results"},
    {"arith.extsi arith.extui arith.extf arith.trunci arith.truncf arith.sitofp arith.uitofp arith.fptosi"
     " arith.fptoui arith.index_cast arith.index_castui arith.bitcast index.casts index.castu",
     "%0 ?($roundingmode.Rounding) : !0 to !results"},
    {"arith math", "%0.. : !results"},
    {"index.constant index.bool.constant", "$value"},
    {"index.cmp", "$pred.word(%0, %1)"},
    {"index", "%0.."},
    {"affine.apply affine.min affine.max", "$map(%0..)"},
    {"ub.poison", ": !results"},

    // Memory
    {"memref.global", "?(constant $constant) @sym_name : $type ?(= $initial_value)"},
    {"memref.get_global", "@name : !results"},
    {"memref.alloc memref.alloca", "(%0) : !results"},
    {"memref.load", "%0[%1..] : !0"},
    {"memref.store", "%0, %1[%2..] : !1"},
    {"affine.load", "%0[$map(%1..)] : !0"},
    {"affine.store", "%0, %1[$map(%2..)] : !1"},
    {"memref.copy", "%0, %1 : !0 to !1"},
    {"memref.dim", "%0, %1 : !0"},
    {"memref.assume_alignment", "%0, $alignment : !0"},
    {"memref.extract_strided_metadata", "%0 : !0 -> !results"},
    {"memref.subview", "%0[$static_offsets.1][$static_sizes.2][$static_strides.3] : !0 to !results"},
    {"memref.reinterpret_cast", "%0 to offset: [$static_offsets.1], sizes: [$static_sizes.2],"
                                " strides: [$static_strides.3] : !0 to !results"},
    {"memref.view", "%0[%1][%2..] : !0 to !results"},
    {"memref.collapse_shape memref.expand_shape",
     "%0 $reassociation ?(output_shape [$static_output_shape.1]) : !0 into !results"},
    {"memref.transpose", "%0 $permutation : !0 to !results"},

    // Vectors
    {"memref.cast memref.memory_space_cast vector.broadcast vector.shape_cast vector.bitcast", "%0 : !0 to !results"},
    {"vector.load", "%0[%1..] : !0, !results"},
    {"vector.store", "%0, %1[%2..] : !1, !0"},
    {"vector.transfer_read", "%0[%1], %2 : !0, !results"},
    {"vector.transfer_write", "%0, %1[%2] : !0, !1"},
    {"vector.extract", "%0[$static_position.1] : !results from !0"},
    {"vector.reduction", "<$kind.word>, %0.. : !0 into !results"},
    {"vector.fma vector.splat", "%0.. : !results"},
    {"aievec", "%0.. : !0.., !results"},
};

constexpr Row enumerations[] = {
    {"Device", "none xcvc1902 xcve2302 xcve2802 npu1 npu1_1col npu1_2col npu1_3col"
               " npu2 npu2_1col npu2_2col npu2_3col npu2_4col npu2_5col npu2_6col npu2_7col"},
    // Those from 8 on moved down by one in June 2025, before devices had names. So 8 may be of
    // either family, and is left for --target to settle.
    {"UnnamedDevice", "none xcvc1902 xcve2302 xcve2802 npu1 npu1_1col npu1_2col npu1_3col"
                      " 8 npu2 npu2 npu2 npu2 npu2 npu2 npu2 npu2"},
    {"TileType", "CoreTile MemTile ShimNOCTile ShimPLTile"},
    {"Bundle", "Core DMA FIFO South West North East PLIO NOC Trace TileControl"},
    {"Direction", "S2MM MM2S"},
    {"LockAction", "Acquire Release AcquireGreaterEqual"},
    {"Blocking", "NonBlocking Blocking"},
    {"Port", "Produce Consume"},
    {"Role", "fills drains"},
    {"ScratchpadFunction", "mul incr decr"},
    {"TraceMode", "Event-Time Event-PC Execution"},
    {"TraceUnit", "core mem shimtile memtile"},
    {"ComboLogic", "AND AND_NOT OR OR_NOT"},
    {"Trigger", "none RISING FALLING BOTH"},
    {"IntegerPredicate", "eq ne slt sle sgt sge ult ule ugt uge"},
    {"FloatPredicate", "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"},
    {"Rounding", "to_nearest_even downward upward toward_zero to_nearest_away"},
};
// clang-format on

}  // namespace

std::span<const Pattern> custom_forms(std::string_view name) {
  static const auto patterns = [] {
    std::map<std::string_view, std::vector<Pattern>> all;
    for (const auto& [names, text] : forms) {
      for (const llvm::StringRef each : llvm::split(names, ' '))
        all[each].push_back(parse_terms(text));
    }
    return all;
  }();
  for (const std::string_view key : {name, name.substr(0, name.find('.'))}) {
    if (const auto found = patterns.find(key); found != patterns.end()) return found->second;
  }
  return {};
}

std::optional<std::string_view> enumerator(std::string_view enumeration, std::int64_t number) {
  const Row& row = *std::ranges::find(enumerations, enumeration, &Row::names);
  for (const llvm::StringRef name : llvm::split(row.text, ' ')) {
    if (number-- == 0) return name;
  }
  return std::nullopt;
}

}  // namespace tilesim::design
