import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Hashes and MACs. Both are ready for the next message as soon as one is finished. */
final class Digests {
    static final int LONGEST_BYTES = 64;

    private Digests() { }

    record Hash(MessageDigest hash) implements Primitive {
        @Override
        public void setKey(byte[] key) { }

        @Override
        public void start(byte[] iv) {
            hash.reset();
        }

        @Override
        public void piece(byte[] input, int length, byte[] output) {
            hash.update(input, 0, length);
        }

        @Override
        public void finish(byte[] input, int length, byte[] output) throws GeneralSecurityException {
            hash.update(input, 0, length);
            hash.digest(output, 0, output.length);
        }
    }

    record Keyed(Mac mac) implements Primitive {
        /** A key cannot be empty here, and HMAC pads its key with zeros anyway. */
        @Override
        public void setKey(byte[] key) throws GeneralSecurityException {
            mac.init(new SecretKeySpec(key.length == 0 ? new byte[1] : key, mac.getAlgorithm()));
        }

        @Override
        public void start(byte[] iv) {
            mac.reset();
        }

        @Override
        public void piece(byte[] input, int length, byte[] output) {
            mac.update(input, 0, length);
        }

        @Override
        public void finish(byte[] input, int length, byte[] output) throws GeneralSecurityException {
            mac.update(input, 0, length);
            mac.doFinal(output, 0);
        }
    }
}
