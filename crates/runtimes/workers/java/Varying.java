/** Call `i` sees these bytes with `i` XORed into the last four, big-endian. */
final class Varying {
    private final byte[] bytes;
    private int applied;

    Varying(byte[] original) {
        bytes = original.clone();
    }

    byte[] forCall(int call) {
        int change = applied ^ call;
        applied = call;
        for (int at = bytes.length - 1; at >= Math.max(0, bytes.length - 4); at--) {
            bytes[at] ^= (byte) change;
            change >>>= 8;
        }
        return bytes;
    }
}
