import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** The one password hash that every provider has. A message is a password, and its IV is the salt. */
final class Pbkdf2 implements Primitive {
    private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
    private final SecretKeyFactory factory;
    private final int iterations;

    Pbkdf2(Job job) throws GeneralSecurityException {
        Primitive.require(job.family().startsWith("pbkdf2-"), "PBKDF2 is the only KDF that is called in Java");
        factory = Providers.get(Catalog.hashName(job.family()).replace("PBKDF2-", "PBKDF2WithHmac"),
                SecretKeyFactory::getInstance, SecretKeyFactory::getInstance);
        iterations = job.iterations();
    }

    @Override
    public void setKey(byte[] key) { }

    @Override
    public void start(byte[] iv) {
        throw new UnsupportedOperationException(Lane.CANNOT_BE_FED);
    }

    @Override
    public void piece(byte[] input, int length, byte[] output) {
        start(input);
    }

    @Override
    public void finish(byte[] input, int length, byte[] output) {
        start(input);
    }

    @Override
    public void message(byte[] salt, byte[] password, int length, byte[] output) throws GeneralSecurityException {
        PBEKeySpec asked = new PBEKeySpec(text(password), salt, iterations, 8 * output.length);
        System.arraycopy(factory.generateSecret(asked).getEncoded(), 0, output, 0, output.length);
    }

    private char[] text(byte[] password) {
        try {
            return utf8.decode(ByteBuffer.wrap(password)).toString().toCharArray();
        } catch (CharacterCodingException binary) {
            throw new UnsupportedOperationException("Java takes a password only as text", binary);
        }
    }
}
