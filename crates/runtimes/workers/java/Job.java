/** What a `prepare` request asks for, besides its payload and threads. */
record Job(String algorithm, String kind, String operation, byte[] key, byte[] iv, byte[] aad, int tagBytes,
        boolean freshKey, boolean inPlace, int iterations, Keys keys) {
    private static final int LIGHT_ITERATIONS = 100;
    private static final String LIGHT_RSA = "rsa-1024";

    /** The fields of the public-key classes. A part of the pair that is not known is empty. */
    record Keys(byte[] privateKey, byte[] publicKey, byte[] seed, String hash, int messageBytes, boolean internal) { }

    static Job of(Frame request) {
        Keys keys = new Keys(request.hex("private"), request.hex("public"), request.hex("seed"), request.text("hash"),
                request.number("message_bytes"), request.flag("internal"));
        return new Job(request.text("algorithm"), request.text("class"), request.text("operation"), request.hex("key"),
                request.hex("iv"), request.hex("aad"), request.number("tag_bytes"), request.flag("fresh_key"),
                request.flag("in_place"), request.number("iterations"), keys);
    }

    Job encrypting() {
        return new Job(algorithm, kind, "encrypt", key, iv, aad, tagBytes, false, false, iterations, keys);
    }

    /** Whether one call can take a large part of a second. */
    boolean isSlow() {
        return derives() || "keygen".equals(operation) && algorithm.startsWith("rsa-");
    }

    /** A job that runs the same code as a slow one, in far less time. */
    Job lightened() {
        return new Job(isSlow() && !derives() ? LIGHT_RSA : algorithm, kind, operation, key, iv, aad, tagBytes,
                freshKey, inPlace, Math.min(iterations, LIGHT_ITERATIONS), keys);
    }

    /** The algorithm's name without its parameters. */
    String family() {
        return algorithm.split(":")[0];
    }

    boolean derives() {
        return "kdf".equals(kind);
    }

    boolean isPublicKey() {
        return "signature".equals(kind) || "kem".equals(kind) || "agreement".equals(kind);
    }

    boolean isTls() {
        return "tls".equals(kind);
    }

    boolean decrypts() {
        return "decrypt".equals(operation);
    }

    boolean streams() {
        return "stream".equals(operation);
    }

    boolean isAead() {
        return "aead".equals(kind);
    }

    boolean isDigest() {
        return "hash".equals(kind) || "mac".equals(kind);
    }
}
