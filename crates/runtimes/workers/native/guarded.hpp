// A buffer with a known place in its page, and guard bytes on both sides.
#pragma once

#include <algorithm>

#include "library.hpp"

// A load that follows a store to the same place in another page waits for it, so the places differ.
enum class Place : std::uint16_t { input = 0, output = 2048 };

class Guarded {
  public:
    Guarded(std::size_t length, Place place) : storage(length + page_bytes + 2 * guard_bytes, guard), length(length) {
        const auto address = reinterpret_cast<std::uintptr_t>(storage.data());
        start = guard_bytes + (static_cast<std::size_t>(place) - address - guard_bytes) % page_bytes;
        clear();
    }

    std::uint8_t *data() { return storage.data() + start; }
    [[nodiscard]] std::size_t size() const { return length; }
    void clear() { std::fill_n(data(), length, 0); }

    void check_guards() {
        for (const std::uint8_t *side : {data() - guard_bytes, data() + length}) {
            if (std::any_of(side, side + guard_bytes, [](std::uint8_t byte) { return byte != guard; })) {
                throw std::runtime_error("it wrote outside its buffer");
            }
        }
    }

  private:
    static constexpr std::size_t page_bytes = 4096, guard_bytes = 256;
    static constexpr std::uint8_t guard = 0x9d;
    Bytes storage;
    std::size_t length, start;
};
