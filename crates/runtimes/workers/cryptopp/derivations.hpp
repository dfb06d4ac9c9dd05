// Crypto++'s password hashes. A message is a password, and its IV is the salt.
#pragma once

#include <cryptopp/pwdbased.h>
#include <cryptopp/scrypt.h>

#include "../native/library.hpp"

class Derivation : public Primitive {
  public:
    explicit Derivation(const Job &job) : derived_bytes(job.tag_bytes), cost(job.cost) {}

    void set_key(const Bytes & /*key*/) override {}
    void start(const Bytes & /*iv*/) override { throw Unsupported("a password cannot come in pieces"); }
    void piece(Buffers /*buffers*/) override { start({}); }

  protected:
    std::size_t derived_bytes;
    Cost cost;
};

template <class Hash> class Pbkdf2 : public Derivation {
  public:
    using Derivation::Derivation;

    static std::unique_ptr<Primitive> make(const Job &job) { return std::make_unique<Pbkdf2>(job); }

    void message(const Bytes &salt, Buffers buffers) override {
        CryptoPP::PKCS5_PBKDF2_HMAC<Hash>().DeriveKey(buffers.output, derived_bytes, 0, buffers.input, buffers.length,
                                                      salt.data(), salt.size(), static_cast<unsigned>(cost.iterations));
    }
};

class ScryptDerivation : public Derivation {
  public:
    using Derivation::Derivation;

    static std::unique_ptr<Primitive> make(const Job &job) { return std::make_unique<ScryptDerivation>(job); }

    void message(const Bytes &salt, Buffers buffers) override {
        CryptoPP::Scrypt().DeriveKey(buffers.output, derived_bytes, buffers.input, buffers.length, salt.data(),
                                     salt.size(), cost.n, cost.r, cost.p);
    }
};
