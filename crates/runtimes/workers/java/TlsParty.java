import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.AlgorithmConstraints;
import java.security.AlgorithmParameters;
import java.security.CryptoPrimitive;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.interfaces.ECKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;

/** One side of a connection: its configuration, its newest engine, and the bytes that it has sent. */
final class TlsParty {
    private static final String HOST = "server.test";
    private static final int TLS13 = 0x0304;
    private static final Map<Integer, String> SUITES = Map.of(
            0x1301, "TLS_AES_128_GCM_SHA256", 0x1302, "TLS_AES_256_GCM_SHA384", 0x1303, "TLS_CHACHA20_POLY1305_SHA256",
            0xc02b, "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", 0xc02c, "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
            0xc02f, "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256", 0xc030, "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            0xcca9, "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
            0xcca8, "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);
    /** Room for any record's contents. */
    static final int RECORD_BYTES = 20_000;

    /** What is to be negotiated, by IANA's numbers. */
    record Choice(int version, String group, int suite) { }

    final boolean isClient;
    /** The JDK offers a key share for each kind of curve that it may use. */
    final boolean makesSecondShare;
    /** From its start to its position, all that was sent. */
    final ByteBuffer sent;
    SSLEngine engine;
    /** The records that have brought it nothing but tickets. */
    int ticketRecords;
    private final SSLContext context;
    private final SSLParameters parameters = new SSLParameters();
    private final ByteBuffer scratch = ByteBuffer.allocate(RECORD_BYTES);

    /** Each list of credentials is an authority, a certificate and a key, which are empty if that side has none. */
    TlsParty(boolean isClient, Choice choice, List<byte[]> own, List<byte[]> others, int room)
            throws GeneralSecurityException, IOException {
        this.isClient = isClient;
        sent = ByteBuffer.allocate(room);
        KeyStore keys = KeyStore.getInstance("JKS");
        keys.load(null, null);
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        Set<String> groups = new HashSet<>(Set.of(choice.group));
        for (List<byte[]> credentials : List.of(own, others)) {
            // The JDK neither makes nor takes an ECDSA signature on a curve that is forbidden.
            if (credentials.get(0).length > 0 && certificate(credentials.get(1)).getPublicKey() instanceof ECKey key) {
                groups.add("secp" + key.getParams().getOrder().bitLength() + "r1");
            }
        }
        makesSecondShare = isClient && choice.version == TLS13 && groups.size() > 1 && "x25519".equals(choice.group);
        if (own.get(0).length > 0) {
            Certificate leaf = certificate(own.get(1));
            KeyFactory factory = KeyFactory.getInstance(leaf.getPublicKey().getAlgorithm());
            keys.setKeyEntry("own", factory.generatePrivate(new PKCS8EncodedKeySpec(own.get(2))), new char[0],
                    new Certificate[] {leaf});
        }
        if (others.get(0).length > 0) {
            trusted.setCertificateEntry("authority", certificate(others.get(0)));
        }
        KeyManagerFactory keyManagers = KeyManagerFactory.getInstance("SunX509");
        keyManagers.init(keys, new char[0]);
        TrustManagerFactory trustManagers = TrustManagerFactory.getInstance("PKIX");
        trustManagers.init(trusted);
        context = SSLContext.getInstance("TLS");
        context.init(keyManagers.getKeyManagers(), trustManagers.getTrustManagers(), null);
        context.getClientSessionContext().setSessionCacheSize(8);
        context.getServerSessionContext().setSessionCacheSize(8);
        parameters.setProtocols(new String[] {choice.version == TLS13 ? "TLSv1.3" : "TLSv1.2"});
        parameters.setCipherSuites(new String[] {SUITES.get(choice.suite)});
        parameters.setAlgorithmConstraints(new OnlyGroups(groups));
        parameters.setNeedClientAuth(!isClient && others.get(0).length > 0);
        parameters.setEndpointIdentificationAlgorithm(isClient ? "HTTPS" : null);
    }

    private static Certificate certificate(byte[] encoded) throws GeneralSecurityException {
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded));
    }

    /** A client finds its session by the port, so a new one gives a full handshake. */
    void open(int port) throws SSLException {
        engine = isClient ? context.createSSLEngine(HOST, port) : context.createSSLEngine();
        engine.setUseClientMode(isClient);
        engine.setSSLParameters(parameters);
        engine.beginHandshake();
        ticketRecords = 0;
    }

    /** Does all that it can with what has arrived, and says whether its handshake is over. */
    boolean advance(ByteBuffer incoming) throws SSLException {
        while (true) {
            SSLEngineResult.HandshakeStatus status = engine.getHandshakeStatus();
            boolean isOver = status == SSLEngineResult.HandshakeStatus.NOT_HANDSHAKING;
            if (status == SSLEngineResult.HandshakeStatus.NEED_TASK) {
                engine.getDelegatedTask().run();
            } else if (status == SSLEngineResult.HandshakeStatus.NEED_WRAP) {
                require(engine.wrap(NOTHING, sent));
            } else if (incoming.hasRemaining()) {
                require(engine.unwrap(incoming, scratch.clear()));
                ticketRecords += isOver ? 1 : 0;
            } else {
                return isOver;
            }
        }
    }

    static void require(SSLEngineResult result) throws SSLException {
        if (result.getStatus() != SSLEngineResult.Status.OK) {
            throw new SSLException("the engine ended with " + result.getStatus());
        }
    }

    /** Before release 20, a connection's groups can be chosen only by forbidding the others. */
    private record OnlyGroups(Set<String> names) implements AlgorithmConstraints {
        @Override
        public boolean permits(Set<CryptoPrimitive> primitives, String algorithm, AlgorithmParameters given) {
            String group = algorithm.toLowerCase(Locale.ROOT);
            boolean isGroup = group.startsWith("x25519") || group.startsWith("x448") || group.startsWith("secp")
                    || group.startsWith("ffdhe");
            return !isGroup || !primitives.contains(CryptoPrimitive.KEY_AGREEMENT) || names.contains(group);
        }

        @Override
        public boolean permits(Set<CryptoPrimitive> primitives, Key key) {
            return true;
        }

        @Override
        public boolean permits(Set<CryptoPrimitive> primitives, String algorithm, Key key, AlgorithmParameters given) {
            return true;
        }
    }
}
