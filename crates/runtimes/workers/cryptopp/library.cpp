// The part of the catalog that Crypto++ has.
#define CRYPTOPP_ENABLE_NAMESPACE_WEAK 1

#include <cryptopp/aes.h>
#include <cryptopp/aria.h>
#include <cryptopp/blake2.h>
#include <cryptopp/blowfish.h>
#include <cryptopp/camellia.h>
#include <cryptopp/ccm.h>
#include <cryptopp/chacha.h>
#include <cryptopp/chachapoly.h>
#include <cryptopp/des.h>
#include <cryptopp/gcm.h>
#include <cryptopp/gost.h>
#include <cryptopp/hmac.h>
#include <cryptopp/md2.h>
#include <cryptopp/md4.h>
#include <cryptopp/md5.h>
#include <cryptopp/modes.h>
#include <cryptopp/poly1305.h>
#include <cryptopp/rc2.h>
#include <cryptopp/ripemd.h>
#include <cryptopp/safer.h>
#include <cryptopp/serpent.h>
#include <cryptopp/sha.h>
#include <cryptopp/sha3.h>
#include <cryptopp/sm3.h>
#include <cryptopp/sm4.h>
#include <cryptopp/twofish.h>
#include <cryptopp/xts.h>
#include <dlfcn.h>

#include <map>

#include "../native/cipher_name.hpp"
#include "derivations.hpp"
#include "primitives.hpp"

namespace {

using namespace CryptoPP;

template <class Table> auto look_up(const Table &table, const std::string &name) {
    const auto found = table.find(name);
    if (found == table.end()) {
        throw Unsupported("Crypto++ does not have this algorithm");
    }
    return found->second;
}

template <class Interface, class Scheme> std::unique_ptr<Interface> directed(bool decrypts) {
    if (decrypts) {
        return std::make_unique<typename Scheme::Decryption>();
    }
    return std::make_unique<typename Scheme::Encryption>();
}

template <class Hash> std::unique_ptr<HashTransformation> hash_or_hmac(bool is_hmac) {
    if (is_hmac) {
        return std::make_unique<HMAC<Hash>>();
    }
    return std::make_unique<Hash>();
}

std::unique_ptr<HashTransformation> make_digest(const std::string &name) {
    static const std::map<std::string, std::unique_ptr<HashTransformation> (*)(bool)> hashes{
        {"md2", hash_or_hmac<Weak::MD2>},     {"md4", hash_or_hmac<Weak::MD4>},
        {"md5", hash_or_hmac<Weak::MD5>},     {"ripemd160", hash_or_hmac<RIPEMD160>},
        {"sha1", hash_or_hmac<SHA1>},         {"sha224", hash_or_hmac<SHA224>},
        {"sha256", hash_or_hmac<SHA256>},     {"sha384", hash_or_hmac<SHA384>},
        {"sha512", hash_or_hmac<SHA512>},     {"sha3-224", hash_or_hmac<SHA3_224>},
        {"sha3-256", hash_or_hmac<SHA3_256>}, {"sha3-384", hash_or_hmac<SHA3_384>},
        {"sha3-512", hash_or_hmac<SHA3_512>}, {"blake2b", hash_or_hmac<BLAKE2b>},
        {"blake2s", hash_or_hmac<BLAKE2s>},   {"sm3", hash_or_hmac<SM3>},
    };
    if (name == "poly1305") {
        return std::make_unique<Poly1305TLS>();
    }
    const std::string prefix = "hmac-";
    const bool is_hmac = name.rfind(prefix, 0) == 0;
    return look_up(hashes, name.substr(is_hmac ? prefix.size() : 0))(is_hmac);
}

std::unique_ptr<Primitive> make_derivation(const Job &job) {
    static const std::map<std::string, std::unique_ptr<Primitive> (*)(const Job &)> derivations{
        {"pbkdf2-sha1", Pbkdf2<SHA1>::make},     {"pbkdf2-sha224", Pbkdf2<SHA224>::make},
        {"pbkdf2-sha256", Pbkdf2<SHA256>::make}, {"pbkdf2-sha384", Pbkdf2<SHA384>::make},
        {"pbkdf2-sha512", Pbkdf2<SHA512>::make}, {"scrypt", ScryptDerivation::make},
    };
    const std::string family = job.algorithm.substr(0, job.algorithm.find(':'));
    if (family != "argon2id" && derivations.count(family) == 0) {
        throw Unsupported("the worker offers PBKDF2 only with SHA-1, SHA-224, SHA-256, SHA-384 and SHA-512");
    }
    return look_up(derivations, family)(job);
}

template <class Mode> std::unique_ptr<SymmetricCipher> mode_with_iv(BlockCipher &block, const Bytes &iv) {
    return std::make_unique<Mode>(block, iv.data());
}

template <class Mode> BlockMode::MakeMode directed_mode(bool decrypts) {
    return decrypts ? mode_with_iv<typename Mode::Decryption> : mode_with_iv<typename Mode::Encryption>;
}

std::unique_ptr<Primitive> make_block_mode(const CipherName &name, const Job &job) {
    static const std::map<std::string, std::unique_ptr<BlockCipher> (*)(bool)> ciphers{
        {"aes", directed<BlockCipher, AES>},           {"aria", directed<BlockCipher, ARIA>},
        {"blowfish", directed<BlockCipher, Blowfish>}, {"camellia", directed<BlockCipher, Camellia>},
        {"des", directed<BlockCipher, DES>},           {"des-ede", directed<BlockCipher, DES_EDE2>},
        {"des-ede3", directed<BlockCipher, DES_EDE3>}, {"des-xex3", directed<BlockCipher, DES_XEX3>},
        {"gost28147", directed<BlockCipher, GOST>},    {"rc2", directed<BlockCipher, RC2>},
        {"safer-k64", directed<BlockCipher, SAFER_K>}, {"serpent", directed<BlockCipher, Serpent>},
        {"sm4", directed<BlockCipher, SM4>},           {"twofish", directed<BlockCipher, Twofish>},
    };
    static const std::map<std::string, BlockMode::MakeMode (*)(bool)> modes{
        {"ecb", directed_mode<ECB_Mode_ExternalCipher>}, {"cbc", directed_mode<CBC_Mode_ExternalCipher>},
        {"cfb", directed_mode<CFB_Mode_ExternalCipher>}, {"ofb", directed_mode<OFB_Mode_ExternalCipher>},
        {"ctr", directed_mode<CTR_Mode_ExternalCipher>},
    };
    auto block = look_up(ciphers, name.family)(job.decrypts() && (name.mode == "ecb" || name.mode == "cbc"));
    if (job.in_place && (name.family == "aria" || name.family == "des-xex3") &&
        (name.mode == "cfb" || name.mode == "ctr")) {
        throw Unsupported("Crypto++ 8.7 gives wrong answers for this cipher and mode in place");
    }
    AlgorithmParameters extras;
    if (name.family == "rc2") {
        const int key_bits = static_cast<int>(8 * job.key.size());
        extras(Name::EffectiveKeyLength(), name.parameter.empty() ? key_bits : std::stoi(name.parameter), false);
    } else if (!name.parameter.empty()) {
        require(name.family == "safer-k64", "other S-boxes");
        extras(Name::Rounds(), std::stoi(name.parameter), false);
    }
    return std::make_unique<BlockMode>(std::move(block), extras, look_up(modes, name.mode)(job.decrypts()), job);
}

} // namespace

Identity identity() {
    const int version = LibraryVersion();
    Dl_info library{};
    const bool is_located = dladdr(reinterpret_cast<void *>(&LibraryVersion), &library) != 0;
    return {"Crypto++",
            std::to_string(version / 100) + "." + std::to_string(version / 10 % 10) + "." + std::to_string(version % 10),
            is_located ? library.dli_fname : "", "fresh_key,in_place,stream,seek,threads,feed,derive"};
}

std::unique_ptr<Primitive> make_primitive(const Job &job) {
    using Authenticated = AuthenticatedSymmetricCipher;
    static const std::map<std::string, std::unique_ptr<Authenticated> (*)(bool)> aeads{
        {"aes-gcm", directed<Authenticated, GCM<AES>>},
        {"aes-ccm", directed<Authenticated, CCM<AES>>},
        {"chacha20-poly1305", directed<Authenticated, ChaCha20Poly1305>},
        {"xchacha20-poly1305", directed<Authenticated, XChaCha20Poly1305>},
    };
    if (job.is_digest()) {
        return std::make_unique<Digest>(make_digest(job.algorithm), job);
    }
    if (job.derives()) {
        return make_derivation(job);
    }
    if (job.algorithm == "null") {
        return std::make_unique<Copy>();
    }
    if (job.algorithm == "chacha20") {
        return std::make_unique<CountedStream>(std::make_unique<ChaChaTLS::Encryption>(), job);
    }
    const CipherName name(job.algorithm);
    if (job.is_aead()) {
        return std::make_unique<Aead>(look_up(aeads, name.family + "-" + name.mode)(job.decrypts()), job);
    }
    if (name.family == "aes" && name.mode == "xts") {
        return std::make_unique<Xts>(directed<SymmetricCipher, XTS_Mode<AES>>(job.decrypts()), job);
    }
    return make_block_mode(name, job);
}
