// One thread's primitive and buffers, and the timed calls of each operation.
#pragma once

#include "guarded.hpp"

// Bytes that change from call to call: call `i` sees them with `i` XORed into the last four, big-endian.
class Varying {
  public:
    explicit Varying(Bytes bytes) : bytes(std::move(bytes)) {}

    const Bytes &for_call(std::uint64_t call) {
        std::uint32_t change = applied ^ static_cast<std::uint32_t>(call);
        applied = static_cast<std::uint32_t>(call);
        for (auto byte = bytes.rbegin(); change != 0 && byte != bytes.rend(); ++byte, change >>= 8U) {
            *byte ^= static_cast<std::uint8_t>(change);
        }
        return bytes;
    }

  private:
    Bytes bytes;
    std::uint32_t applied = 0;
};

class Lane {
  public:
    Lane(const Job &job, const Bytes &payload)
        : job(job), primitive(make_primitive(job)), key(job.key), iv(job.iv), input(payload.size(), Place::input),
          output(0, Place::output), streams(job.operation == "stream"), seeks(job.operation == "seek"),
          opens(job.is_aead() && job.decrypts()), key_step(job.decrypts() ? 0 : 1),
          iv_step(job.is_aead() ? key_step : 0) {
        if (opens && payload.size() < job.tag_bytes) {
            throw Refused();
        }
        length = payload.size() - (opens ? job.tag_bytes : 0);
        output_bytes = job.is_digest() || job.derives() ? job.tag_bytes : length + (opens || streams ? 0 : job.tag_bytes);
        output = Guarded(output_bytes, Place::output);
        std::copy(payload.begin(), payload.end(), input.data());
        primitive->set_key(job.key);
    }

    // The untimed start of a run of `calls` calls.
    void begin(std::uint64_t calls) {
        if (streams) {
            primitive->start(job.iv);
        }
        if (job.in_place) {
            // Decrypting in place destroys the one valid ciphertext, so each call gets a copy.
            const std::uint64_t copies = opens ? std::max<std::uint64_t>(calls, 1) : 1;
            stride = opens ? input.size() : 0;
            if (opens && output.size() != copies * stride) {
                output.check_guards();
                output = Guarded(copies * stride, Place::output);
            }
            for (std::uint64_t copy = 0; copy < copies; ++copy) {
                std::copy_n(input.data(), input.size(), output.data() + copy * stride);
            }
        }
    }

    void call(std::uint64_t first, std::uint64_t end) {
        for (std::uint64_t call = first; call < end; ++call) {
            std::uint8_t *const target = output.data() + call * stride;
            const Buffers buffers{job.in_place ? target : input.data(), target, length};
            if (seeks) {
                primitive->seek(job.iv, (job.offset + call * seek_step_bytes) % seek_range_bytes);
            }
            if (streams || seeks) {
                primitive->piece(buffers);
                continue;
            }
            if (job.fresh_key) {
                primitive->set_key(key.for_call(call * key_step));
            }
            primitive->message(iv.for_call(call * iv_step), buffers);
        }
    }

    void end() {
        if (streams) {
            primitive->finish(output.data());
        }
    }

    Bytes take_output() {
        input.check_guards();
        output.check_guards();
        const std::uint8_t *const last = output.data() + (stride == 0 ? 0 : output.size() - stride);
        Bytes taken(last, last + output_bytes);
        output.clear();
        return taken;
    }

    void enter(const Bytes &entry_iv, std::uint64_t offset) {
        offset == 0 ? primitive->start(entry_iv) : primitive->seek(entry_iv, offset);
    }

    void feed(const Bytes &piece, Bytes &result, bool is_last) {
        primitive->piece({piece.data(), result.data(), piece.size()});
        if (is_last) {
            primitive->finish(result.data());
        }
    }

    [[nodiscard]] bool copies_input() const { return !job.in_place && primitive->copies_input(); }

    const Job job;

  private:
    static constexpr std::uint64_t seek_step_bytes = 42'470'972'184, seek_range_bytes = 1ULL << 36U;
    std::unique_ptr<Primitive> primitive;
    Varying key, iv;
    Guarded input, output;
    bool streams, seeks, opens;
    std::uint64_t key_step, iv_step;
    std::size_t length = 0, output_bytes = 0, stride = 0;
};
