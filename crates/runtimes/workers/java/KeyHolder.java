import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.NamedParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;

/** Makes one algorithm's keys, and converts them between the protocol's encodings and the JDK's. */
final class KeyHolder {
    /** The contents of each AlgorithmIdentifier. */
    private static final Map<String, String> IDENTIFIERS = Map.ofEntries(
            Map.entry("RSA", "06092a864886f70d0101010500"),
            Map.entry("p256", "06072a8648ce3d020106082a8648ce3d030107"),
            Map.entry("p384", "06072a8648ce3d020106052b81040022"),
            Map.entry("p521", "06072a8648ce3d020106052b81040023"),
            Map.entry("secp256k1", "06072a8648ce3d020106052b8104000a"),
            Map.entry("X448", "06032b656f"),
            Map.entry("ED448", "06032b6571"),
            Map.entry("X25519", "06032b656e"),
            Map.entry("ED25519", "06032b6570"),
            Map.entry("ML-KEM-512", "0609608648016503040401"),
            Map.entry("ML-KEM-768", "0609608648016503040402"),
            Map.entry("ML-KEM-1024", "0609608648016503040403"),
            Map.entry("ML-DSA-44", "0609608648016503040311"),
            Map.entry("ML-DSA-65", "0609608648016503040312"),
            Map.entry("ML-DSA-87", "0609608648016503040313"));
    /** The tag of an ML-KEM or ML-DSA key that is kept as its seed. */
    private static final int SEED = 0x80;

    /** The JDK's name for this kind of key. */
    final String name;
    private final Job.Keys given;
    private final AlgorithmParameterSpec parameters;
    private final byte[] identifier;
    private final KeyFactory factory;

    KeyHolder(Job job) throws GeneralSecurityException {
        given = job.keys();
        String[] words = job.family().split("-");
        name = switch (words[0]) {
            case "rsa" -> "RSA";
            case "ecdsa", "ecdh" -> "EC";
            default -> job.family().toUpperCase(Locale.ROOT);
        };
        parameters = switch (name) {
            case "RSA" -> new RSAKeyGenParameterSpec(Integer.parseInt(words[1]), RSAKeyGenParameterSpec.F4);
            case "EC" -> new ECGenParameterSpec(words[1].startsWith("sec") ? words[1] : "sec" + words[1] + "r1");
            default -> new NamedParameterSpec(name);
        };
        String identifierHex = IDENTIFIERS.get("EC".equals(name) ? words[1] : name);
        Primitive.require(identifierHex != null, "the worker does not know this algorithm");
        Primitive.require(!job.family().endsWith("k1") || Providers.is("BC"), "only Bouncy Castle has this curve");
        Primitive.require(!name.startsWith("ML-") || Providers.chosen() == null, "it is called only in the JDK");
        identifier = Der.encode(Der.SEQUENCE, HexFormat.of().parseHex(identifierHex));
        try {
            factory = Providers.get(name,
                    KeyFactory::getInstance, KeyFactory::getInstance);
        } catch (NoSuchAlgorithmException absent) {
            Primitive.require(!name.startsWith("ML-"), "the JDK has ML-KEM and ML-DSA from release 24; this is "
                    + Runtime.version().feature() + ", and JAVA_HOME chooses another");
            throw absent;
        }
    }

    /** It expands the job's seed, if that has one. */
    KeyPairGenerator generator() throws GeneralSecurityException {
        KeyPairGenerator generator = Providers.get(name,
                KeyPairGenerator::getInstance, KeyPairGenerator::getInstance);
        if (Providers.is("Conscrypt") && parameters instanceof NamedParameterSpec && !"EC".equals(name)) {
            Primitive.require(given.seed().length == 0, "Conscrypt takes no given randomness");
        } else if (given.seed().length == 0) {
            generator.initialize(parameters);
        } else {
            generator.initialize(parameters, new GivenRandomness(given.seed()));
        }
        return generator;
    }

    PrivateKey privateKey() throws GeneralSecurityException {
        byte[] bare = given.privateKey();
        if (bare.length == 0) {
            Primitive.require(given.seed().length > 0, "the private key is missing");
            return generator().generateKeyPair().getPrivate();
        }
        byte[] inner = switch (name) {
            case "RSA" -> bare;
            case "EC" -> Der.encode(Der.SEQUENCE, version(1), Der.encode(Der.OCTETS, bare));
            default -> Der.encode(Der.OCTETS, bare);
        };
        byte[] wrapped = Der.encode(Der.SEQUENCE, version(0), identifier, Der.encode(Der.OCTETS, inner));
        try {
            return factory.generatePrivate(new PKCS8EncodedKeySpec(wrapped));
        } catch (InvalidKeySpecException declined) {
            throw new UnsupportedOperationException("Java does not take this private key", declined);
        }
    }

    PublicKey publicKey(byte[] bare) throws GeneralSecurityException {
        byte[] wrapped = Der.encode(Der.SEQUENCE, identifier, Der.encode(Der.BITS, new byte[1], bare));
        try {
            return factory.generatePublic(new X509EncodedKeySpec(wrapped));
        } catch (InvalidKeySpecException malformed) {
            Primitive.require(!"RSA".equals(name), "Java does not take this RSA key");
            throw new Refusal();
        }
    }

    /** The output of `keygen`. */
    byte[] encode(KeyPair pair) {
        byte[] inner = Der.of(pair.getPrivate().getEncoded()).child(2).content();
        Der key = Der.of(inner);
        // ECDSA's scalar follows a version, and an expanded key may follow its seed.
        byte[] bare = "RSA".equals(name) ? inner : (key.tag() == Der.SEQUENCE ? key.child(1) : key).content();
        byte[] bits = Der.of(pair.getPublic().getEncoded()).child(1).content();
        String privateHex = HexFormat.of().formatHex(bare);
        String publicHex = HexFormat.of().formatHex(Arrays.copyOfRange(bits, 1, bits.length));
        String text = key.tag() == SEED ? "," + publicHex + "," + privateHex : privateHex + "," + publicHex + ",";
        return text.getBytes(StandardCharsets.US_ASCII);
    }

    private static byte[] version(int number) {
        return Der.encode(Der.INTEGER, new byte[] {(byte) number});
    }

    /** A signature, ciphertext or public key was not accepted. */
    static final class Refusal extends GeneralSecurityException {
        private static final long serialVersionUID = 1;
    }

    /** Gives out a test vector's bytes, and starts again at their end. */
    static final class GivenRandomness extends SecureRandom {
        private static final long serialVersionUID = 1;
        private final transient ByteBuffer rest;

        GivenRandomness(byte[] given) {
            rest = ByteBuffer.wrap(given);
        }

        @Override
        public void nextBytes(byte[] drawn) {
            if (!rest.hasRemaining()) {
                rest.rewind();
            }
            Primitive.require(drawn.length <= rest.remaining(), "Java draws more randomness than is given");
            rest.get(drawn);
        }
    }
}
