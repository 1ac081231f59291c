"""A C++17 host, which runs by itself."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[4]
INCLUDE = ROOT / "sim/apps/xrt/include"

HOST = r"""
#include <fstream>
#include <iostream>

// These outlive main, as those of many hosts do.
xrt::device device(0);
xrt::xclbin binary("final.xclbin");
xrt::hw_context context(device, device.register_xclbin(binary));
xrt::kernel kernel(context, binary.get_kernels().front().get_name());
xrt::bo y(device, 256, XRT_BO_FLAGS_HOST_ONLY, kernel.group_id(4));

int main(int argc, char**) {
  std::ifstream file("insts.bin");
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  xrt::bo stream(context, bytes.size(), xrt::bo::flags::cacheable, kernel.group_id(1));
  stream.write(bytes.data());
  stream.sync(XCL_BO_SYNC_BO_TO_DEVICE);

  alignas(4096) static int memory[64] = {100};
  xrt::bo x(device, memory, sizeof memory, kernel.group_id(3));
  if (argc == 1) x.sync(XCL_BO_SYNC_BO_TO_DEVICE);
  xrt::run run(kernel);
  auto tell = [](const void*, ert_cmd_state state, void*) { std::cout << state << ' '; };
  run.add_callback(ERT_CMD_STATE_COMPLETED, tell, nullptr);
  run(3U, stream, bytes.size() / 4, x, y);

  xrt::bo copy = xrt::ext::bo{device, 256};
  copy.copy(y);
  kernel(stream, bytes.size() / 4, copy, x).wait2();  // With no opcode, as in early 2024.
  x.sync(XCL_BO_SYNC_BO_FROM_DEVICE);
  std::cout << y.map<int*>()[0] << ' ' << memory[0] << ' ';

  xrt::runlist runs(context);
  xrt::run faulty(kernel);
  faulty.set_arg(0, 3), faulty.set_arg(1, stream), faulty.set_arg(3, x);
  runs.add(faulty), runs.add(run), runs.execute();
  try {
    runs.wait();
  } catch (const xrt::runlist::command_error& error) {
    std::cout << error.get_command_state() << ' ' << run.state() << '\n';
  }
}
"""


def test_every_header_compiles_and_an_error_fails_the_host():
    headers = sorted(path.relative_to(INCLUDE) for path in INCLUDE.rglob("*.h"))
    source = "".join(f'#include "{path}"\n' for path in headers) + HOST
    Path("host.cpp").write_text(source)
    library = Path(os.environ["TILESIM"]).parent / "lib"
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}", f"-L{library}"]
    link = ["-ltilesim_xrt", f"-Wl,-rpath,{library}"]
    subprocess.run(["clang++-19", "host.cpp", *flags, *link], check=True)

    def host(*words):
        allowed = os.environ | {"TILESIM_ALLOW": "array-fault"}
        return subprocess.run(["./a.out", *words], env=allowed, capture_output=True, text=True)

    right, wrong = host(), host("forgets")
    assert (right.returncode, right.stdout, right.stderr) == (0, "4 105 110 5 6\n", "")
    assert (wrong.returncode, wrong.stdout) == (1, "4 5 10 5 6\n")
    line = source[: source.index("xrt::bo x(")].count("\n") + 1
    assert wrong.stderr.startswith(f"host.cpp:{line}: error: the host changed this buffer")
