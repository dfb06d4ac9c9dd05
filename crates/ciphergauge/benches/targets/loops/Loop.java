import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Plain loops over 64-byte messages. ../runtime_loops.rs says what they do and print. */
final class Loop {
    private static final long WARMING_NS = 700_000_000;
    private static final long TIMING_NS = 1_000_000_000;
    /** Long enough to hold a collection of a young generation of 8 MB. */
    private static final long BATCH_NS = 10_000_000;
    /** A loop is called often with few turns, so that HotSpot compiles it whole and not only while it runs. */
    private static final int TURNS = 100;

    private static final byte[] MESSAGE = new byte[64];
    /** Results go here, so that the compiler cannot drop them. */
    private static byte[] output = new byte[80];
    private static long counter;

    private interface Turns {
        void run() throws GeneralSecurityException;
    }

    private record Candidate(String name, Turns turns) { }

    private Loop() { }

    private static List<Candidate> aeads() throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
        ByteBuffer nonce = ByteBuffer.allocate(12);
        byte[] associated = new byte[13];
        return List.of(new Candidate("doFinal into an array", () -> {
            for (int i = 0; i < TURNS; i++) {
                cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce.putLong(0, ++counter).array()));
                cipher.updateAAD(associated);
                cipher.doFinal(MESSAGE, 0, MESSAGE.length, output, 0);
            }
        }), new Candidate("doFinal to a new array", () -> {
            for (int i = 0; i < TURNS; i++) {
                cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce.putLong(0, ++counter).array()));
                cipher.updateAAD(associated);
                output = cipher.doFinal(MESSAGE);
            }
        }));
    }

    private static List<Candidate> hashes() throws GeneralSecurityException {
        MessageDigest hash = MessageDigest.getInstance("SHA-256");
        return List.of(new Candidate("digest into an array", () -> {
            for (int i = 0; i < TURNS; i++) {
                hash.update(MESSAGE);
                hash.digest(output, 0, 32);
            }
        }), new Candidate("digest to a new array", () -> {
            for (int i = 0; i < TURNS; i++) {
                output = hash.digest(MESSAGE);
            }
        }));
    }

    private static double meanNs(Candidate candidate, long spanNs) throws GeneralSecurityException {
        long began = System.nanoTime();
        long calls = 0;
        long spent;
        do {
            candidate.turns().run();
            calls += TURNS;
            spent = System.nanoTime() - began;
        } while (spent < spanNs);
        return (double) spent / calls;
    }

    public static void main(String[] arguments) throws GeneralSecurityException {
        List<Candidate> candidates = switch (String.join(" ", arguments)) {
            case "aes-128-gcm" -> aeads();
            case "sha256" -> hashes();
            default -> throw new IllegalArgumentException("name aes-128-gcm or sha256");
        };
        for (Candidate each : candidates) {
            meanNs(each, WARMING_NS);
        }
        for (long began = System.nanoTime(); System.nanoTime() - began < TIMING_NS;) {
            for (Candidate each : candidates) {
                System.out.println(meanNs(each, BATCH_NS) + " " + each.name());
            }
        }
    }
}
