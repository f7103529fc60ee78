import subprocess
import sys
from pathlib import Path


def test_gpu_benchmark_script_succeeds_with_small_flag():
    script = Path(__file__).parents[1] / "benchmarks" / "gpu.py"
    result = subprocess.run([sys.executable, script, "--small"], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert all(
        row_title in result.stdout
        for row_title in ("warm", "whole process", "Exact top 50", "Neighbour", "; CPU")
    )
