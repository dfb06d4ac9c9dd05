import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.spec.MGF1ParameterSpec;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;

/** RSA-OAEP and ML-KEM. The JDK's KEM classes are reached by reflection, since release 17 need not have them. */
final class Kems {
    private static final int SECRET_BYTES = 32;
    private static final String KEM = "javax.crypto.KEM";

    private Kems() { }

    static KeyLane.Call encapsulation(KeyHolder holder, Job job) throws GeneralSecurityException {
        PublicKey key = holder.publicKey(job.keys().publicKey());
        SecureRandom random = job.iv().length == 0 ? new SecureRandom() : new KeyHolder.GivenRandomness(job.iv());
        if ("RSA".equals(holder.name)) {
            Primitive.require(job.iv().length == 0, "the worker does not encrypt with given randomness");
            Cipher cipher = oaep(Cipher.ENCRYPT_MODE, key);
            return call -> {
                byte[] secret = new byte[SECRET_BYTES];
                random.nextBytes(secret);
                return new byte[][] {cipher.doFinal(secret), secret};
            };
        }
        Object sender = invoke(method("", "newEncapsulator", PublicKey.class, SecureRandom.class), kem(holder), key,
                random);
        Method encapsulate = method("$Encapsulator", "encapsulate");
        Method ciphertext = method("$Encapsulated", "encapsulation");
        Method secret = method("$Encapsulated", "key");
        return call -> {
            Object made = invoke(encapsulate, sender);
            return new byte[][] {(byte[]) invoke(ciphertext, made), ((Key) invoke(secret, made)).getEncoded()};
        };
    }

    static KeyLane.Call decapsulation(KeyHolder holder, byte[] ciphertext) throws GeneralSecurityException {
        if ("RSA".equals(holder.name)) {
            Cipher cipher = oaep(Cipher.DECRYPT_MODE, holder.privateKey());
            return call -> {
                try {
                    return new byte[][] {cipher.doFinal(ciphertext)};
                } catch (IllegalBlockSizeException tooLong) {
                    throw new KeyHolder.Refusal();
                }
            };
        }
        Object recipient = invoke(method("", "newDecapsulator", PrivateKey.class), kem(holder), holder.privateKey());
        Method decapsulate = method("$Decapsulator", "decapsulate", byte[].class);
        return call -> new byte[][] {((Key) invoke(decapsulate, recipient, ciphertext)).getEncoded()};
    }

    /** Left to itself, Java would use SHA-1 in MGF1. */
    private static Cipher oaep(int direction, Key key) throws GeneralSecurityException {
        Cipher cipher = Providers.get("RSA/ECB/OAEPPadding",
                Cipher::getInstance, Cipher::getInstance);
        cipher.init(direction, key,
                new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT));
        return cipher;
    }

    private static Object kem(KeyHolder holder) throws GeneralSecurityException {
        return invoke(method("", "getInstance", String.class), null, holder.name);
    }

    private static Method method(String nestedClass, String name, Class<?>... parameters) {
        try {
            return Class.forName(KEM + nestedClass).getMethod(name, parameters);
        } catch (ReflectiveOperationException absent) {
            throw new UnsupportedOperationException("this JDK does not have " + KEM, absent);
        }
    }

    private static Object invoke(Method method, Object target, Object... arguments) throws GeneralSecurityException {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            if (thrown.getCause() instanceof GeneralSecurityException) {
                throw new KeyHolder.Refusal();
            }
            throw thrown.getCause() instanceof RuntimeException fault ? fault
                    : new IllegalStateException(thrown.getCause());
        } catch (IllegalAccessException closed) {
            throw new IllegalStateException(closed);
        }
    }
}
