from pathlib import Path

NPU_CACHE_HOME = Path("npu_cache").absolute()
