import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;

/** The part of the catalog that the JDK's providers have. */
final class Catalog {
    private static final Map<String, String> FAMILIES = Map.of(
            "aes", "AES", "blowfish", "Blowfish", "des", "DES", "des-ede", "DESede", "des-ede3", "DESede",
            "rc2", "RC2");
    private static final Pattern BLOCK_MODE =
            Pattern.compile("(.+?)(?:-\\d+)?-(ecb|cbc|cfb|ofb|ctr|gcm)(?::effective=(\\d+))?");

    private Catalog() { }

    static Primitive primitive(Job job) throws GeneralSecurityException {
        if (job.isDigest()) {
            return digest(job);
        }
        if (job.derives()) {
            return new Pbkdf2(job);
        }
        Primitive.require(!(job.isAead() && job.streams()), "Java's AEADs hold back part of a running message");
        return switch (job.algorithm()) {
            case "null" -> new Primitive.Copy();
            case "chacha20" -> new Ciphers.Nonced(job, "ChaCha20", "ChaCha20");
            case "chacha20-poly1305" -> new Ciphers.Nonced(job, "ChaCha20", "ChaCha20-Poly1305");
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
        String name = job.algorithm().replace("hmac-", "");
        MessageDigest hash = MessageDigest.getInstance(digestName(name));
        Primitive.require(job.tagBytes() <= hash.getDigestLength(), "the digest is not that long");
        return "mac".equals(job.kind()) ? new Digests.Hmac(Mac.getInstance("Hmac" + hashName(name)))
                : new Digests.Hash(hash);
    }

    private static Primitive blockMode(Job job) throws GeneralSecurityException {
        Matcher name = BLOCK_MODE.matcher(job.algorithm());
        String family = name.matches() ? FAMILIES.get(name.group(1)) : null;
        if (family == null) {
            throw new NoSuchAlgorithmException();
        }
        Primitive.require(!(job.freshKey() && job.decrypts() && ("AES".equals(family) || "Blowfish".equals(family))),
                "Java keeps the schedule of an unchanged key, so it cannot be timed when decrypting");
        if (job.isAead()) {
            return new Ciphers.Nonced(job, family, "AES/GCM/NoPadding");
        }
        int keyBits = "RC2".equals(family) ? 8 * job.key().length : 0;
        int effectiveBits = name.group(3) == null ? keyBits : Integer.parseInt(name.group(3));
        return new Ciphers.BlockMode(job, family, name.group(2).toUpperCase(Locale.ROOT), effectiveBits);
    }
}
