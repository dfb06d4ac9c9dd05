import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;

/** One thread's primitive and buffers, and the timed calls of each operation. */
final class MessageLane implements Lane {
    private static final int REHEARSED_BYTES = 256;

    private final Job job;
    private final Primitive primitive;
    private final Varying keys;
    private final Varying ivs;
    private final byte[] input;
    private final int outputBytes;
    private final boolean streams;
    private final boolean opens;
    private final int keyStep;
    private final int ivStep;
    /** One, except for an AEAD that decrypts in place, which gets a copy for each call. */
    private byte[][] outputs;

    MessageLane(Job job, byte[] payload) throws GeneralSecurityException {
        this.job = job;
        primitive = Catalog.primitive(job);
        primitive.setKey(job.key());
        keys = new Varying(job.key());
        ivs = new Varying(job.iv());
        input = payload.clone();
        streams = job.streams();
        opens = job.isAead() && job.decrypts();
        keyStep = job.decrypts() ? 0 : 1;
        ivStep = job.isAead() ? keyStep : 0;
        int textBytes = job.isDigest() || job.derives() ? 0 : input.length;
        outputBytes = textBytes + (opens ? -job.tagBytes() : job.tagBytes());
        if (outputBytes < 0) {
            throw new AEADBadTagException();
        }
        outputs = new byte[1][job.isDigest() ? Digests.LONGEST_BYTES : outputBytes];
    }

    /**
     * HotSpot uses the AES and SHA instructions only in methods that have been called thousands of times. Long messages
     * would take minutes to get there, with steady times on the way, so short ones go first.
     */
    @Override
    public Lane understudy() throws GeneralSecurityException {
        int textBytes = opens ? outputBytes : input.length;
        byte[] message = new byte[Math.min(textBytes, REHEARSED_BYTES + textBytes % REHEARSED_BYTES)];
        if (opens) {
            MessageLane sealer = new MessageLane(job.encrypting(), message);
            sealer.call(0, 1);
            message = sealer.takeOutput();
        }
        return new MessageLane(job.lightened(), message);
    }

    @Override
    public void begin(int first, int calls) throws GeneralSecurityException {
        if (job.inPlace() && opens) {
            outputs = new byte[calls][];
            for (int call = 0; call < calls; call++) {
                outputs[call] = input.clone();
            }
        } else if (job.inPlace()) {
            System.arraycopy(input, 0, outputs[0], 0, input.length);
        }
        if (streams) {
            primitive.start(job.iv());
        } else {
            primitive.beginRun();
        }
    }

    @Override
    public void call(int first, int end) throws GeneralSecurityException {
        for (int call = first; call < end; call++) {
            byte[] output = outputs[Math.min(call, outputs.length - 1)];
            byte[] source = job.inPlace() ? output : input;
            if (streams) {
                primitive.piece(source, input.length, output);
                continue;
            }
            if (job.freshKey()) {
                primitive.setKey(keys.forCall(call * keyStep));
            }
            primitive.message(ivs.forCall(call * ivStep), source, input.length, output);
        }
    }

    @Override
    public void end() throws GeneralSecurityException {
        if (streams && job.isDigest()) {
            primitive.finish(input, 0, outputs[0]);
        }
    }

    @Override
    public byte[] takeOutput() {
        byte[] last = outputs[outputs.length - 1];
        byte[] taken = Arrays.copyOf(last, outputBytes);
        Arrays.fill(last, (byte) 0);
        return taken;
    }

    @Override
    public boolean allocates() {
        return job.freshKey() || primitive.allocates() && !streams;
    }

    @Override
    public String note() {
        return primitive.note();
    }

    @Override
    public Frame feed(Frame request) throws GeneralSecurityException {
        Primitive.require(!job.isAead(), CANNOT_BE_FED);
        byte[] piece = request.payload();
        byte[] output = job.isDigest() ? outputs[0] : new byte[piece.length];
        long began = System.nanoTime();
        if (request.flag("start")) {
            primitive.start(request.hex("iv"));
        }
        if (request.flag("finish")) {
            primitive.finish(piece, piece.length, output);
        } else {
            primitive.piece(piece, piece.length, output);
        }
        long ns = System.nanoTime() - began;
        int digestBytes = request.flag("finish") ? outputBytes : 0;
        return Frame.carrying(job.isDigest() ? Arrays.copyOf(output, digestBytes) : output).with("ns", ns);
    }
}
