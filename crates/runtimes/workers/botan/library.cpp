// Botan's cipher modes through its C++ interface, which `botan speed` times. The C interface copies every message.
#include <botan/aead.h>
#include <botan/exceptn.h>
#include <botan/stream_cipher.h>
#include <botan/version.h>
#include <dlfcn.h>

#include <algorithm>
#include <map>

#include "../native/cipher_name.hpp"
#include "../native/library.hpp"

namespace {

void require(bool holds, const char *what) {
    if (!holds) {
        throw Unsupported(std::string("Botan does not take ") + what);
    }
}

void key_with(Botan::SymmetricAlgorithm &keyed, const Bytes &key) {
    require(keyed.valid_keylength(key.size()), "a key of this length");
    keyed.set_key(key);
}

// CTR and OFB.
class KeyStream : public Primitive {
  public:
    explicit KeyStream(std::unique_ptr<Botan::StreamCipher> made) : cipher(std::move(made)) {}

    void set_key(const Bytes &key) override { key_with(*cipher, key); }
    void start(const Bytes &iv) override { cipher->set_iv(iv.data(), iv.size()); }
    void piece(Buffers buffers) override { cipher->cipher(buffers.input, buffers.output, buffers.length); }

    void seek(const Bytes &iv, std::uint64_t offset) override {
        start(iv);
        cipher->seek(offset);
    }

  private:
    std::unique_ptr<Botan::StreamCipher> cipher;
};

// A mode that works in place, and takes the end of a message in a vector of its own.
class Mode : public Primitive {
  public:
    Mode(std::unique_ptr<Botan::Cipher_Mode> made, const Job &job)
        : mode(std::move(made)), aead(dynamic_cast<Botan::AEAD_Mode *>(mode.get())), aad(job.aad),
          given_tag_bytes(job.decrypts() ? job.tag_bytes : 0), unit_bytes(mode->update_granularity()),
          held_back_bytes(mode->minimum_final_size() - given_tag_bytes),
          is_ocb(job.algorithm.find("ocb") != std::string::npos) {
        require(mode->valid_nonce_length(job.iv.size()), "an IV of this length");
    }

    void set_key(const Bytes &key) override {
        // Otherwise OCB goes on using what it worked out from the last nonce under the old key.
        if (is_ocb) {
            mode->reset();
        }
        key_with(*mode, key);
    }

    void start(const Bytes & /*iv*/) override { require(false, "this mode in pieces of any length"); }
    void piece(Buffers /*buffers*/) override {}
    [[nodiscard]] bool copies_input() const override { return true; }

    void message(const Bytes &iv, Buffers buffers) override {
        const std::size_t free_bytes = buffers.length - std::min(buffers.length, held_back_bytes);
        const std::size_t body_bytes = free_bytes - free_bytes % unit_bytes;
        if (aead != nullptr) {
            aead->set_associated_data(aad.data(), aad.size());
        } else if (buffers.length == 0) {
            return;
        }
        mode->start(iv);
        ending.assign(buffers.input + body_bytes, buffers.input + buffers.length + given_tag_bytes);
        if (buffers.input != buffers.output) {
            std::copy_n(buffers.input, body_bytes, buffers.output);
        }
        // CCM keeps all of a message until its end.
        const std::size_t done_bytes = mode->process(buffers.output, body_bytes);
        try {
            mode->finish(ending);
        } catch (const Botan::Invalid_Authentication_Tag &) {
            throw Refused();
        }
        std::copy(ending.begin(), ending.end(), buffers.output + done_bytes);
    }

  private:
    std::unique_ptr<Botan::Cipher_Mode> mode;
    Botan::AEAD_Mode *aead;
    Bytes aad;
    std::size_t given_tag_bytes, unit_bytes, held_back_bytes;
    bool is_ocb;
    Botan::secure_vector<std::uint8_t> ending;
};

std::string filled(std::string pattern, const std::string &part) {
    const std::size_t blank = pattern.find('$');
    return blank == std::string::npos ? pattern : pattern.replace(blank, 1, part);
}

// Botan's name for the job's algorithm, or nothing.
std::string name_of(const Job &job) {
    static const std::map<std::string, std::string> ciphers{
        {"aes", "AES-$"},         {"aria", "ARIA-$"},   {"blowfish", "Blowfish"}, {"camellia", "Camellia-$"},
        {"des", "DES"},           {"des-ede", "3DES"},  {"des-ede3", "3DES"},     {"des-xex3", "DESX"},
        {"serpent", "Serpent"},   {"sm4", "SM4"},       {"twofish", "Twofish"},
    };
    const std::string tag = std::to_string(job.tag_bytes);
    if (job.algorithm == "chacha20-poly1305" || job.algorithm == "xchacha20-poly1305") {
        require(job.iv.size() == (job.algorithm[0] == 'x' ? 24 : 12) && job.tag_bytes == 16, "these lengths");
        return "ChaCha20Poly1305";
    }
    const std::map<std::string, std::string> modes{
        {"cbc", "CBC($,NoPadding)"},   {"cfb", "CFB($)"},
        {"ofb", "OFB($)"},             {"ctr", "CTR-BE($)"},
        {"xts", "XTS($)"},             {"gcm", "GCM($," + tag + ")"},
        {"ocb", "OCB($," + tag + ")"}, {"ccm", "CCM($," + tag + "," + std::to_string(15 - job.iv.size()) + ")"},
    };
    const CipherName name(job.algorithm);
    if (ciphers.count(name.family) == 0 || modes.count(name.mode) == 0) {
        return "";
    }
    return filled(modes.at(name.mode), filled(ciphers.at(name.family), name.key_bits));
}

} // namespace

Identity identity() {
    Dl_info library{};
    const bool is_located = dladdr(reinterpret_cast<void *>(&Botan::version_major), &library) != 0;
    return {"Botan", Botan::short_version_string(), is_located ? library.dli_fname : "",
            "fresh_key,in_place,stream,seek,threads"};
}

std::unique_ptr<Primitive> make_primitive(const Job &job) {
    const std::string name = name_of(job);
    if (name.empty()) {
        throw Unsupported("this worker has only the usual cipher modes; `botan` has the rest");
    }
    try {
        if (auto stream = Botan::StreamCipher::create(name, "base")) {
            return std::make_unique<KeyStream>(std::move(stream));
        }
        const auto direction = job.decrypts() ? Botan::DECRYPTION : Botan::ENCRYPTION;
        return std::make_unique<Mode>(Botan::Cipher_Mode::create_or_throw(name, direction, "base"), job);
    } catch (const Botan::Exception &refusal) {
        throw Unsupported(refusal.what());
    }
}
