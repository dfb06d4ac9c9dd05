import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;

/** The part of the catalog that Java's providers have. */
final class Catalog {
    private static final Map<String, String> FAMILIES = Map.ofEntries(
            Map.entry("aes", "AES"), Map.entry("aria", "ARIA"), Map.entry("blowfish", "Blowfish"),
            Map.entry("camellia", "Camellia"), Map.entry("des", "DES"), Map.entry("des-ede", "DESede"),
            Map.entry("des-ede3", "DESede"), Map.entry("rc2", "RC2"), Map.entry("serpent", "Serpent"),
            Map.entry("sm4", "SM4"), Map.entry("twofish", "Twofish"));
    /** Those that only Bouncy Castle has, under its names. */
    private static final Map<String, String> OTHER_DIGESTS = Map.of(
            "blake2b", "BLAKE2B-512", "blake2s", "BLAKE2S-256", "blake3", "BLAKE3-256", "shake128", "SHAKE128",
            "shake256", "SHAKE256");
    private static final Pattern BLOCK_MODE =
            Pattern.compile("(.+?)(?:-\\d+)?-(ecb|cbc|cfb|ofb|ctr|gcm|ccm|ocb|gcm-siv)(?::effective=(\\d+))?");

    private Catalog() { }

    static Primitive primitive(Job job) throws GeneralSecurityException {
        if (job.isDigest()) {
            return digest(job);
        }
        if (job.derives()) {
            return new Pbkdf2(job);
        }
        Primitive.require(!(job.isAead() && job.streams()), "Java's AEADs hold back part of a running message");
        Primitive.require(!(Providers.is("Conscrypt") && "chacha20".equals(job.algorithm())),
                "Conscrypt's ChaCha20 takes no block counter");
        return switch (job.algorithm()) {
            case "null" -> new Primitive.Copy();
            case "chacha20" -> new Ciphers.Nonced(job, "ChaCha20", "ChaCha20");
            case "chacha20-poly1305" -> new Ciphers.Nonced(job, "ChaCha20",
                    Providers.is("Conscrypt") ? "ChaCha20/Poly1305/NoPadding" : "ChaCha20-Poly1305");
            default -> blockMode(job);
        };
    }

    /** As it is written within the name of an HMAC or a signature. */
    static String hashName(String hash) {
        return hash.replace("512-", "512/").toUpperCase(Locale.ROOT);
    }

    /** As it is written by itself. */
    static String digestName(String hash) {
        return hashName(hash).replaceFirst("^SHA(?!3-)", "SHA-");
    }

    private static Primitive digest(Job job) throws GeneralSecurityException {
        String name = job.family().replace("hmac-", "");
        if ("hash".equals(job.kind())) {
            MessageDigest hash = Providers.get(OTHER_DIGESTS.getOrDefault(name, digestName(name)),
                    MessageDigest::getInstance, MessageDigest::getInstance);
            Primitive.require(job.tagBytes() <= hash.getDigestLength(), "the digest is not that long");
            return new Digests.Hash(hash);
        }
        boolean isHmac = job.family().startsWith("hmac-");
        if (!isHmac && !name.startsWith("kmac") && !name.endsWith("-cmac")) {
            throw new NoSuchAlgorithmException();
        }
        String other = name.endsWith("-cmac") ? "AESCMAC" : hashName(name);
        Mac mac = Providers.get(isHmac ? "Hmac" + hashName(name) : other, Mac::getInstance, Mac::getInstance);
        Primitive.require(isHmac ? job.tagBytes() <= mac.getMacLength() : job.tagBytes() == mac.getMacLength(),
                "the tag does not have that length");
        return new Digests.Keyed(mac);
    }

    private static Primitive blockMode(Job job) throws GeneralSecurityException {
        Matcher name = BLOCK_MODE.matcher(job.algorithm());
        String family = name.matches() ? FAMILIES.get(name.group(1)) : null;
        if (family == null) {
            throw new NoSuchAlgorithmException();
        }
        boolean keepsSchedule = "AES".equals(family) || "Blowfish".equals(family);
        Primitive.require(!(job.freshKey() && job.decrypts() && keepsSchedule),
                "Java keeps the schedule of an unchanged key, so it cannot be timed when decrypting");
        if (job.isAead()) {
            return new Ciphers.Nonced(job, family, "AES/" + name.group(2).toUpperCase(Locale.ROOT) + "/NoPadding");
        }
        int keyBits = "RC2".equals(family) ? 8 * job.key().length : 0;
        int effectiveBits = name.group(3) == null ? keyBits : Integer.parseInt(name.group(3));
        return new Ciphers.BlockMode(job, family, name.group(2).toUpperCase(Locale.ROOT), effectiveBits);
    }
}
