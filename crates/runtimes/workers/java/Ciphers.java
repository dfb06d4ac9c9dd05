import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.RC2ParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The ways in which a {@link Cipher} is made ready for each message. */
final class Ciphers {
    private Ciphers() { }

    private abstract static class Keyed implements Primitive {
        final Job job;
        final Cipher cipher;
        private final String family;
        private final int direction;
        private SecretKeySpec secret;

        Keyed(Job job, String family, String transformation) throws GeneralSecurityException {
            this.job = job;
            this.family = family;
            cipher = Providers.get(transformation,
                    Cipher::getInstance, Cipher::getInstance);
            direction = job.decrypts() ? Cipher.DECRYPT_MODE : Cipher.ENCRYPT_MODE;
        }

        abstract AlgorithmParameterSpec parameters(byte[] iv);

        @Override
        public void setKey(byte[] key) throws GeneralSecurityException {
            byte[] whole = key;
            if (key.length == 16 && "DESede".equals(family)) {
                whole = Arrays.copyOf(key, 24);
                System.arraycopy(key, 0, whole, 16, 8);
            }
            secret = new SecretKeySpec(whole, family);
        }

        @Override
        public void start(byte[] iv) throws GeneralSecurityException {
            cipher.init(direction, secret, parameters(iv));
        }

        @Override
        public void piece(byte[] input, int length, byte[] output) throws GeneralSecurityException {
            Primitive.require(cipher.update(input, 0, length, output) == length, "Java holds back a partial block");
        }

        @Override
        public void finish(byte[] input, int length, byte[] output) throws GeneralSecurityException {
            cipher.doFinal(input, 0, length, output);
        }
    }

    /** `doFinal` sets the IV again. Another `init` would also compute the key schedule of most ciphers again. */
    static final class BlockMode extends Keyed {
        private final int effectiveBits;

        BlockMode(Job job, String family, String mode, int effectiveBits) throws GeneralSecurityException {
            super(job, family, family + "/" + mode + "/NoPadding");
            this.effectiveBits = effectiveBits;
        }

        @Override
        AlgorithmParameterSpec parameters(byte[] iv) {
            if (effectiveBits > 0) {
                return iv.length == 0 ? new RC2ParameterSpec(effectiveBits) : new RC2ParameterSpec(effectiveBits, iv);
            }
            return iv.length == 0 ? null : new IvParameterSpec(iv);
        }

        @Override
        public void setKey(byte[] key) throws GeneralSecurityException {
            super.setKey(key);
            start(job.iv());
        }
    }

    /** ChaCha20 and the AEADs, which refuse the nonce that they were last given. */
    static final class Nonced extends Keyed {
        private final boolean isGcm;
        private final boolean isAead;
        private final boolean repeatsNonce;
        private final byte[] otherIv;
        private boolean hasOtherIv;

        Nonced(Job job, String family, String transformation) throws GeneralSecurityException {
            super(job, family, transformation);
            isGcm = "AES".equals(family);
            isAead = job.isAead();
            // Before JDK 21 that goes for decrypting too.
            boolean checksDecryption = Providers.chosen() == null && Runtime.version().feature() < 21;
            repeatsNonce = !isGcm && (job.decrypts() ? checksDecryption : !isAead && !job.freshKey());
            Primitive.require(isGcm ? job.iv().length > 0 : job.iv().length == (isAead ? 12 : 16),
                    "Java does not take a nonce of this length");
            Primitive.require(isGcm || !isAead || job.tagBytes() == 16, "Java does not take a tag of this length");
            otherIv = job.iv().clone();
            otherIv[isAead ? 0 : 4] ^= (byte) 0x80;
        }

        @Override
        AlgorithmParameterSpec parameters(byte[] iv) {
            if (isAead) {
                return isGcm ? new GCMParameterSpec(8 * job.tagBytes(), iv) : new IvParameterSpec(iv);
            }
            int counter = ByteBuffer.wrap(iv).order(ByteOrder.LITTLE_ENDIAN).getInt();
            return new ChaCha20ParameterSpec(Arrays.copyOfRange(iv, 4, 16), counter);
        }

        @Override
        public void beginRun() throws GeneralSecurityException {
            if (!hasOtherIv) {
                super.start(otherIv);
                hasOtherIv = true;
            }
        }

        @Override
        public void start(byte[] iv) throws GeneralSecurityException {
            beginRun();
            hasOtherIv = false;
            super.start(iv);
        }

        @Override
        public void message(byte[] iv, byte[] input, int length, byte[] output) throws GeneralSecurityException {
            if (repeatsNonce) {
                beginRun();
            }
            hasOtherIv = false;
            super.start(iv);
            if (isAead) {
                cipher.updateAAD(job.aad());
            }
            finish(input, length, output);
        }

        @Override
        public boolean allocates() {
            return true;
        }

        @Override
        public String note() {
            return repeatsNonce && !job.streams()
                    ? "Java refuses a repeated nonce, so each message also pays for setting another one first." : "";
        }
    }
}
