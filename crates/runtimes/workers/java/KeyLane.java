import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.Arrays;
import javax.crypto.KeyAgreement;

/** One thread's public-key calls. Each object gets its key once, since a finished call leaves it ready for the next. */
final class KeyLane implements Lane {
    private static final long LONG_REHEARSAL_NS = 3_000_000_000L;
    private static final byte[][] NOTHING = {};
    private static final byte[][] VERIFIED = {{1}};

    private final Job job;
    private final byte[] payload;
    private final KeyHolder holder;
    private final Call once;
    private int firstCall;
    private byte[][] latest = NOTHING;
    private KeyPair generated;

    interface Call {
        /** Gives the output, in parts. */
        byte[][] make(int number) throws GeneralSecurityException;
    }

    KeyLane(Job job, byte[] payload) throws GeneralSecurityException {
        this.job = job;
        this.payload = payload;
        holder = new KeyHolder(job);
        once = switch (job.operation()) {
            case "keygen" -> generation();
            case "sign" -> signing();
            case "verify" -> verification();
            case "encapsulate" -> Kems.encapsulation(holder, job);
            case "decapsulate" -> Kems.decapsulation(holder, payload);
            case "agree" -> agreement();
            default -> throw new UnsupportedOperationException("the operation does not apply to this algorithm");
        };
    }

    private Call generation() throws GeneralSecurityException {
        KeyPairGenerator generator = holder.generator();
        return call -> {
            generated = generator.generateKeyPair();
            return NOTHING;
        };
    }

    private Signature signature() throws GeneralSecurityException {
        String hash = job.keys().hash();
        if (job.family().endsWith("-pss")) {
            String digest = Catalog.digestName(hash);
            int saltBytes = MessageDigest.getInstance(digest).getDigestLength();
            Signature pss = Providers.get("RSASSA-PSS",
                    Signature::getInstance, Signature::getInstance);
            pss.setParameter(new PSSParameterSpec(digest, "MGF1", new MGF1ParameterSpec(digest), saltBytes, 1));
            return pss;
        }
        return Providers.get(switch (holder.name) {
            case "RSA" -> Catalog.hashName(hash) + "withRSA";
            case "EC" -> Catalog.hashName(hash) + "withECDSA";
            default -> holder.name;
        },
                Signature::getInstance, Signature::getInstance);
    }

    private Call signing() throws GeneralSecurityException {
        Signature signer = signature();
        signer.initSign(holder.privateKey());
        Varying message = new Varying(payload);
        return call -> {
            signer.update(message.forCall(call));
            return new byte[][] {signer.sign()};
        };
    }

    private Call verification() throws GeneralSecurityException {
        Primitive.require(!job.keys().internal(), "Java does not expose ML-DSA's internal interface");
        byte[] message = Arrays.copyOf(payload, job.keys().messageBytes());
        byte[] signature = Arrays.copyOfRange(payload, message.length, payload.length);
        Signature verifier = signature();
        try {
            verifier.initVerify(holder.publicKey(job.keys().publicKey()));
        } catch (InvalidKeyException bad) {
            throw "RSA".equals(holder.name) ? bad : new KeyHolder.Refusal();
        }
        return call -> {
            if (!accepts(verifier, message, signature)) {
                throw new KeyHolder.Refusal();
            }
            return VERIFIED;
        };
    }

    private static boolean accepts(Signature verifier, byte[] message, byte[] signature) {
        try {
            verifier.update(message);
            return verifier.verify(signature);
        } catch (SignatureException malformed) {
            return false;
        }
    }

    private Call agreement() throws GeneralSecurityException {
        KeyAgreement own = Providers.get("EC".equals(holder.name) ? "ECDH" : holder.name,
                KeyAgreement::getInstance, KeyAgreement::getInstance);
        own.init(holder.privateKey());
        PublicKey peer = holder.publicKey(payload);
        return call -> {
            try {
                own.doPhase(peer, true);
            } catch (InvalidKeyException bad) {
                throw new KeyHolder.Refusal();
            }
            return new byte[][] {own.generateSecret()};
        };
    }

    @Override
    public void begin(int first, int calls) {
        firstCall = first;
    }

    @Override
    public void call(int first, int end) throws GeneralSecurityException {
        for (int call = first; call < end; call++) {
            latest = once.make(firstCall + call);
        }
    }

    @Override
    public byte[] takeOutput() {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Arrays.stream(generated == null ? latest : new byte[][] {holder.encode(generated)}).forEach(output::writeBytes);
        latest = NOTHING;
        generated = null;
        return output.toByteArray();
    }

    @Override
    public boolean allocates() {
        return true;
    }

    @Override
    public String note() {
        boolean isEcdh = "EC".equals(holder.name) && "agree".equals(job.operation());
        return isEcdh ? "Java validates the peer's point in every agreement." : "";
    }

    /** The curves have many large methods, and are up to a third slower after the usual time. RSA has few. */
    @Override
    public long longestRehearsalNs() {
        return "RSA".equals(holder.name) ? Lane.super.longestRehearsalNs() : LONG_REHEARSAL_NS;
    }

    @Override
    public Lane understudy() throws GeneralSecurityException {
        return new KeyLane(job.lightened(), payload);
    }
}
