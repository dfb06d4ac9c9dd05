// What a natively compiled library gives the worker: its identity, and a primitive for each job.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

using Bytes = std::vector<std::uint8_t>;

struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Refused : std::runtime_error {
    Refused() : std::runtime_error("the tag did not verify") {}
};

// The parameters of PBKDF2 and of scrypt.
struct Cost {
    std::uint64_t iterations = 0, n = 0, r = 0, p = 0;
};

struct Job {
    std::string algorithm, kind, operation;
    Bytes key, iv, aad;
    std::size_t tag_bytes = 0;
    bool fresh_key = false, in_place = false;
    std::uint64_t offset = 0;
    Cost cost;

    [[nodiscard]] bool decrypts() const { return operation == "decrypt"; }
    [[nodiscard]] bool derives() const { return kind == "kdf"; }
    [[nodiscard]] bool is_aead() const { return kind == "aead"; }
    [[nodiscard]] bool is_digest() const { return kind == "hash" || kind == "mac"; }
};

// A digest goes to `output`. An AEAD's tag follows its ciphertext, and is not counted in `length`.
struct Buffers {
    const std::uint8_t *input;
    std::uint8_t *output;
    std::size_t length;
};

class Primitive {
  public:
    virtual ~Primitive() = default;
    virtual void set_key(const Bytes &key) = 0;
    virtual void start(const Bytes &iv) = 0;
    virtual void piece(Buffers buffers) = 0;
    virtual void finish(std::uint8_t * /*digest*/) {}
    virtual void seek(const Bytes & /*iv*/, std::uint64_t /*offset*/) { throw Unsupported("this mode cannot seek"); }
    // Whether the library works only in place, so that separate buffers cost a copy.
    [[nodiscard]] virtual bool copies_input() const { return false; }

    virtual void message(const Bytes &iv, Buffers buffers) {
        start(iv);
        piece(buffers);
    }
};

struct Identity {
    std::string library, version, file, capabilities;
};

Identity identity();
// Not yet keyed.
std::unique_ptr<Primitive> make_primitive(const Job &job);
