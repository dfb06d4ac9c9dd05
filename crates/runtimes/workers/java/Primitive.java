import java.security.GeneralSecurityException;

/** Writes a digest, or a text and then any tag, to its output. */
interface Primitive {
    void setKey(byte[] key) throws GeneralSecurityException;

    void start(byte[] iv) throws GeneralSecurityException;

    void piece(byte[] input, int length, byte[] output) throws GeneralSecurityException;

    /** The last piece of a message. */
    void finish(byte[] input, int length, byte[] output) throws GeneralSecurityException;

    default void message(byte[] iv, byte[] input, int length, byte[] output) throws GeneralSecurityException {
        finish(input, length, output);
    }

    /** Called, untimed, before each run of whole messages. */
    default void beginRun() throws GeneralSecurityException { }

    /** Whether each message leaves garbage. */
    default boolean allocates() {
        return false;
    }

    default String note() {
        return "";
    }

    static void require(boolean holds, String reason) {
        if (!holds) {
            throw new UnsupportedOperationException(reason);
        }
    }

    final class Copy implements Primitive {
        @Override
        public void setKey(byte[] key) { }

        @Override
        public void start(byte[] iv) { }

        @Override
        public void piece(byte[] input, int length, byte[] output) {
            System.arraycopy(input, 0, output, 0, length);
        }

        @Override
        public void finish(byte[] input, int length, byte[] output) {
            piece(input, length, output);
        }
    }
}
