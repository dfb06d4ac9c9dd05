// Times the C function `blocks`, from whichever library the loader finds, with Google Benchmark.
#include <benchmark/benchmark.h>

#include <array>
#include <cstddef>
#include <cstdint>

extern "C" void blocks(std::uint8_t *out, const std::uint8_t *in, std::size_t size);

static void time_blocks(benchmark::State &state) {
    std::array<std::uint8_t, 4096> output{};
    const std::array<std::uint8_t, 64> input{7};
    while (state.KeepRunning()) {
        blocks(output.data(), input.data(), input.size());
    }
}

BENCHMARK(time_blocks);  // NOLINT: the library keeps what this allocates.
BENCHMARK_MAIN();
