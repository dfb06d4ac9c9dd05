// Hands each message to the Fortran loops.
#include <array>
#include <cstring>
#include <map>

#include "../native/library.hpp"

// As `key_stream` in additive.F90.
struct KeyStream {
    std::array<std::uint64_t, 125 + 123> key;
    std::uint64_t long_place, short_place, state;
};

extern "C" {
using Loop = void(KeyStream *stream, const void *input, void *output, std::size_t words);
Loop add_word, add_long, add_double, add_random;
void copy_words(const void *input, void *output, std::size_t words);
void name_compiler(char *name);
}

namespace {

constexpr std::size_t word_bytes = 8, seed_bytes = 6;

void copy(KeyStream * /*stream*/, const void *input, void *output, std::size_t words) {
    copy_words(input, output, words);
}

class Additive : public Primitive {
  public:
    explicit Additive(Loop *loop) : loop(loop) {}

    void set_key(const Bytes &key) override {
        if (key.size() == seed_bytes) {
            seed = 0;
            for (const std::uint8_t byte : key) {
                seed = seed << 8U | byte;
            }
        } else if (!key.empty()) {
            std::memcpy(stream.key.data(), key.data(), key.size());
        }
    }

    void start(const Bytes & /*iv*/) override {
        stream.long_place = stream.short_place = 0;
        stream.state = seed | 1U;
        spare_at = word_bytes;
    }

    void piece(Buffers buffers) override {
        for (; buffers.length > 0 && spare_at < word_bytes; --buffers.length) {
            *buffers.output++ = *buffers.input++ ^ last[spare_at++];
        }
        const std::size_t partial = buffers.length % word_bytes, whole = buffers.length - partial;
        loop(&stream, buffers.input, buffers.output, whole / word_bytes);
        if (partial > 0) {
            std::uint64_t padded = 0;
            std::memcpy(&padded, buffers.input + whole, partial);
            loop(&stream, &padded, last.data(), 1);
            std::memcpy(buffers.output + whole, last.data(), partial);
            spare_at = partial;
        }
    }

  private:
    Loop *loop;
    KeyStream stream{};
    std::uint64_t seed = 0;
    // A partial word is padded with zeros, so the rest of its result is key stream for the next piece.
    alignas(word_bytes) std::array<std::uint8_t, word_bytes> last{};
    std::size_t spare_at = word_bytes;
};

} // namespace

// Fortran forbids one array as both input and output, so there is no `in_place`.
Identity identity() {
    std::array<char, 128> compiler{};
    name_compiler(compiler.data());
    compiler.back() = '\0';
    return {"Fortran", compiler.data(), "", "fresh_key,stream,threads"};
}

std::unique_ptr<Primitive> make_primitive(const Job &job) {
    static const std::map<std::string, std::pair<Loop *, std::size_t>> loops_and_key_bytes{
        {"null", {copy, 0}},
        {"additive-word", {add_word, word_bytes}},
        {"additive-long", {add_long, 125 * word_bytes}},
        {"additive-double", {add_double, sizeof(KeyStream::key)}},
        {"additive-random", {add_random, seed_bytes}},
    };
    const auto found = loops_and_key_bytes.find(job.algorithm);
    if (found == loops_and_key_bytes.end()) {
        throw Unsupported("the Fortran worker has only the additive ciphers");
    }
    const auto [loop, key_bytes] = found->second;
    if (job.key.size() != key_bytes) {
        throw Unsupported("the Fortran worker does not take a key of this length");
    }
    return std::make_unique<Additive>(loop);
}
