// Crypto++'s interfaces, adapted to the worker's.
#pragma once

#include <cryptopp/algparam.h>
#include <cryptopp/argnames.h>
#include <cryptopp/cryptlib.h>

#include <algorithm>

#include "../native/library.hpp"

inline void require(bool holds, const char *what) {
    if (!holds) {
        throw Unsupported(std::string("Crypto++ does not take ") + what);
    }
}

inline void key_with(CryptoPP::SimpleKeyingInterface &keyed, const Bytes &key, const CryptoPP::NameValuePairs &extras) {
    try {
        keyed.SetKey(key.data(), key.size(), extras);
    } catch (const CryptoPP::InvalidArgument &refusal) {
        throw Unsupported(refusal.what());
    }
}

inline CryptoPP::AlgorithmParameters iv_parameter(const std::uint8_t *iv, std::size_t length) {
    return CryptoPP::MakeParameters(CryptoPP::Name::IV(), CryptoPP::ConstByteArrayParameter(iv, length, true), false);
}

class Copy : public Primitive {
  public:
    void set_key(const Bytes & /*key*/) override {}
    void start(const Bytes & /*iv*/) override {}
    void seek(const Bytes & /*iv*/, std::uint64_t /*offset*/) override {}

    void piece(Buffers buffers) override {
        if (buffers.input != buffers.output) {
            std::copy_n(buffers.input, buffers.length, buffers.output);
        }
    }
};

// A hash or a MAC.
class Digest : public Primitive {
  public:
    Digest(std::unique_ptr<CryptoPP::HashTransformation> made, const Job &job)
        : hash(std::move(made)), mac(dynamic_cast<CryptoPP::SimpleKeyingInterface *>(hash.get())),
          digest_bytes(job.tag_bytes), is_keyed(job.kind == "mac") {
        require(digest_bytes <= hash->DigestSize(), "a digest of this length");
    }

    void set_key(const Bytes &key) override {
        if (is_keyed) {
            key_with(*mac, key, CryptoPP::g_nullNameValuePairs);
        }
    }

    void start(const Bytes & /*iv*/) override { hash->Restart(); }
    void piece(Buffers buffers) override { hash->Update(buffers.input, buffers.length); }
    void finish(std::uint8_t *digest) override { hash->TruncatedFinal(digest, digest_bytes); }

    void message(const Bytes & /*iv*/, Buffers buffers) override {
        hash->CalculateTruncatedDigest(buffers.output, digest_bytes, buffers.input, buffers.length);
    }

  private:
    std::unique_ptr<CryptoPP::HashTransformation> hash;
    CryptoPP::SimpleKeyingInterface *mac;
    std::size_t digest_bytes;
    bool is_keyed;
};

// A block cipher in one of the library's five classic modes.
class BlockMode : public Primitive {
  public:
    using MakeMode = std::unique_ptr<CryptoPP::SymmetricCipher> (*)(CryptoPP::BlockCipher &, const Bytes &);

    BlockMode(std::unique_ptr<CryptoPP::BlockCipher> made, const CryptoPP::AlgorithmParameters &extras,
              MakeMode make_mode, const Job &job)
        : block(std::move(made)), extras(extras) {
        key_with(*block, job.key, this->extras);
        mode = make_mode(*block, Bytes(block->BlockSize()));
        has_iv = mode->IsResynchronizable();
        unit_bytes = mode->MandatoryBlockSize();
        require(!has_iv || job.iv.size() == block->BlockSize(), "an IV of this length");
    }

    void set_key(const Bytes &key) override { key_with(*block, key, extras); }

    void start(const Bytes &iv) override {
        if (has_iv) {
            mode->Resynchronize(iv.data(), static_cast<int>(iv.size()));
        }
    }

    void seek(const Bytes &iv, std::uint64_t offset) override {
        start(iv);
        mode->Seek(offset);
    }

    void piece(Buffers buffers) override {
        require((buffers.length & (unit_bytes - 1)) == 0, "part of a block in this mode");
        if (buffers.length > 0) {
            mode->ProcessData(buffers.output, buffers.input, buffers.length);
        }
    }

  private:
    std::unique_ptr<CryptoPP::BlockCipher> block;
    CryptoPP::AlgorithmParameters extras;
    std::unique_ptr<CryptoPP::SymmetricCipher> mode;
    bool has_iv;
    std::size_t unit_bytes;
};

// ChaCha20. The IV is a little-endian block counter and then the nonce.
class CountedStream : public Primitive {
  public:
    CountedStream(std::unique_ptr<CryptoPP::SymmetricCipher> made, const Job &job)
        : cipher(std::move(made)), extras(iv_parameter(Bytes(nonce_bytes).data(), nonce_bytes)) {
        require(job.iv.size() == counter_bytes + nonce_bytes, "a nonce of this length");
    }

    void set_key(const Bytes &key) override { key_with(*cipher, key, extras); }
    void start(const Bytes &iv) override { seek(iv, 0); }
    void piece(Buffers buffers) override { cipher->ProcessData(buffers.output, buffers.input, buffers.length); }

    void seek(const Bytes &iv, std::uint64_t offset) override {
        cipher->Resynchronize(&iv[counter_bytes], nonce_bytes);
        for (std::size_t at = 0; at < counter_bytes; ++at) {
            offset += std::uint64_t{iv[at]} * block_bytes << 8 * at;
        }
        if (offset > 0) {
            cipher->Seek(offset);
        }
    }

  private:
    static constexpr std::size_t counter_bytes = 4, nonce_bytes = 12, block_bytes = 64;
    std::unique_ptr<CryptoPP::SymmetricCipher> cipher;
    CryptoPP::AlgorithmParameters extras;
};

class Xts : public Primitive {
  public:
    Xts(std::unique_ptr<CryptoPP::SymmetricCipher> made, const Job &job)
        : cipher(std::move(made)), extras(iv_parameter(job.iv.data(), job.iv.size())) {
        require(job.iv.size() == block_bytes, "a tweak of this length");
    }

    void set_key(const Bytes &key) override { key_with(*cipher, key, extras); }
    void start(const Bytes &iv) override { cipher->Resynchronize(iv.data(), block_bytes); }

    void piece(Buffers buffers) override {
        const std::size_t partial = buffers.length % block_bytes;
        require(partial == 0 || buffers.length > block_bytes, "less than a block in XTS");
        const std::size_t stolen = partial == 0 ? 0 : block_bytes + partial, whole = buffers.length - stolen;
        cipher->ProcessData(buffers.output, buffers.input, whole);
        if (stolen > 0) {
            cipher->ProcessLastBlock(buffers.output + whole, stolen, buffers.input + whole, stolen);
        }
    }

  private:
    static constexpr std::size_t block_bytes = 16;
    std::unique_ptr<CryptoPP::SymmetricCipher> cipher;
    CryptoPP::AlgorithmParameters extras;
};

class Aead : public Primitive {
  public:
    Aead(std::unique_ptr<CryptoPP::AuthenticatedSymmetricCipher> made, const Job &job)
        : cipher(std::move(made)), extras(iv_parameter(job.iv.data(), job.iv.size())), aad(job.aad),
          tag_bytes(job.tag_bytes), decrypts(job.decrypts()) {
        require(job.iv.size() >= cipher->MinIVLength() && job.iv.size() <= cipher->MaxIVLength(),
                "a nonce of this length");
        require(tag_bytes > 0 && tag_bytes <= longest_tag_bytes, "a tag of this length");
        extras(CryptoPP::Name::DigestSize(), static_cast<int>(tag_bytes), false);
    }

    void set_key(const Bytes &key) override { key_with(*cipher, key, extras); }
    void piece(Buffers buffers) override { cipher->ProcessData(buffers.output, buffers.input, buffers.length); }

    void start(const Bytes &iv) override {
        cipher->Resynchronize(iv.data(), static_cast<int>(iv.size()));
        cipher->Update(aad.data(), aad.size());
    }

    void message(const Bytes &iv, Buffers buffers) override {
        const auto [input, output, length] = buffers;
        const int iv_bytes = static_cast<int>(iv.size());
        if (!decrypts) {
            cipher->EncryptAndAuthenticate(output, output + length, tag_bytes, iv.data(), iv_bytes, aad.data(),
                                           aad.size(), input, length);
        } else if (!cipher->DecryptAndVerify(output, input + length, tag_bytes, iv.data(), iv_bytes, aad.data(),
                                             aad.size(), input, length)) {
            throw Refused();
        }
    }

  private:
    static constexpr std::size_t longest_tag_bytes = 16;
    std::unique_ptr<CryptoPP::AuthenticatedSymmetricCipher> cipher;
    CryptoPP::AlgorithmParameters extras;
    Bytes aad;
    std::size_t tag_bytes;
    bool decrypts;
};
