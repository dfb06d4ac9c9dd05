import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;

/** Plays both sides of a connection, and keeps apart the time of the one that is not timed. */
final class TlsLane implements Lane {
    /** The other side reads or writes this much at once, so that its turns seldom interrupt the timed calls. */
    private static final int BACKLOG_BYTES = 256 << 10;
    private static final int WEIGHED_CONNECTIONS = 48;
    /** A handshake takes five. */
    private static final int MOST_TURNS = 12;
    /** A handshake is compiled in full after about 1,400. Until then it is up to 30 times slower. */
    private static final int HANDSHAKES_TO_COMPILE = 1600;
    /** By algorithm, and whether they were resumed. */
    private static final Map<String, Integer> HANDSHAKES_MADE = new ConcurrentHashMap<>();
    private static final int PORTS = 60_000;
    private static final byte NEW_SESSION_TICKET = 4;
    private static final byte HANDSHAKE = 22;

    private final String operation;
    private final String kind;
    private final TlsParty client;
    private final TlsParty server;
    private final TlsParty timed;
    /** Views of what each side has sent, whose positions show how far the other has read. */
    private final ByteBuffer fromClient;
    private final ByteBuffer fromServer;
    private final ByteBuffer message;
    private final ByteBuffer read;
    private byte[][] handshake = {new byte[0], new byte[0]};
    private int tickets;
    private int port = 1;
    private int unread;
    private int recordBytes;
    private long peerNs;

    TlsLane(Frame request) throws GeneralSecurityException {
        operation = request.text("operation");
        kind = request.text("algorithm") + resumes();
        ByteBuffer payload = ByteBuffer.wrap(request.payload());
        List<byte[]> parts = new ArrayList<>();
        while (payload.hasRemaining()) {
            parts.add(new byte[payload.getInt()]);
            payload.get(parts.get(parts.size() - 1));
        }
        message = ByteBuffer.wrap(parts.get(6));
        read = ByteBuffer.allocate(message.capacity() + TlsParty.RECORD_BYTES);
        Primitive.require(!carriesData() || message.hasRemaining(), "TLS sends no empty message");
        Primitive.require(!request.text("algorithm").matches(".*(mlkem|ml-dsa).*") || Runtime.version().feature() > 26,
                "the JDK has nothing post-quantum in TLS before release 27");
        TlsParty.Choice choice = new TlsParty.Choice(request.number("version_code"), request.text("group"),
                request.number("suite_code"));
        int room = BACKLOG_BYTES + message.capacity() + message.capacity() / 100 + 2 * TlsParty.RECORD_BYTES;
        try {
            client = new TlsParty(true, choice, parts.subList(3, 6), parts.subList(0, 3), room);
            server = new TlsParty(false, choice, parts.subList(0, 3), parts.subList(3, 6), room);
            timed = operation.startsWith("connect") ? client : server;
            fromClient = client.sent.duplicate().limit(0);
            fromServer = server.sent.duplicate().limit(0);
            if (carriesData() || resumes()) {
                shake();
                keepHandshake();
            }
        } catch (IOException fault) {
            throw new IllegalStateException(fault.getMessage(), fault);
        }
    }

    private boolean carriesData() {
        return operation.endsWith("crypt");
    }

    private boolean resumes() {
        return operation.endsWith("resumed");
    }

    private ByteBuffer arrivedAt(TlsParty party) {
        return party.isClient ? fromServer.limit(server.sent.position()) : fromClient.limit(client.sent.position());
    }

    private void clearPipes() {
        client.sent.clear();
        server.sent.clear();
        fromClient.limit(0);
        fromServer.limit(0);
    }

    @Override
    public void begin(int first, int calls) {
        if (!carriesData()) {
            HANDSHAKES_MADE.merge(kind, Math.min(calls, (int) callsUntilCompiled()), Integer::sum);
        }
    }

    @Override
    public long callsUntilCompiled() {
        return carriesData() ? 0 : Math.max(HANDSHAKES_TO_COMPILE - HANDSHAKES_MADE.getOrDefault(kind, 0), 0);
    }

    @Override
    public void call(int first, int end) {
        try {
            for (int call = first; call < end; call++) {
                if (!carriesData()) {
                    shake();
                } else if ("encrypt".equals(operation)) {
                    if (server.sent.position() >= BACKLOG_BYTES) {
                        drain();
                    }
                    write(server);
                } else {
                    if (unread == 0) {
                        fill();
                    }
                    receive(server);
                }
            }
        } catch (SSLException fault) {
            throw new IllegalStateException(fault.getMessage(), fault);
        }
    }

    /** It leaves the pipes holding all that was sent. */
    private void shake() throws SSLException {
        clearPipes();
        port = resumes() ? port : port % PORTS + 1;
        boolean wasOver = false;
        for (int turn = 0; turn < MOST_TURNS; turn++) {
            TlsParty party = turn % 2 == 0 ? client : server;
            long began = System.nanoTime();
            if (turn < 2) {
                party.open(port);
            }
            boolean isOver = party.advance(arrivedAt(party));
            peerNs += party == timed ? 0 : System.nanoTime() - began;
            if (isOver && wasOver && !arrivedAt(client).hasRemaining()) {
                return;
            }
            wasOver = isOver;
        }
        throw new SSLException("the handshake did not end");
    }

    private void keepHandshake() {
        handshake = new byte[][] {Arrays.copyOf(client.sent.array(), client.sent.position()),
            Arrays.copyOf(server.sent.array(), server.sent.position())};
        tickets = client.ticketRecords;
        // TLS 1.2 sends its ticket in the clear. The JDK gives each message a record, or ends one with its flight.
        ByteBuffer records = ByteBuffer.wrap(handshake[1]);
        for (int at = 0; at < records.limit() && records.get(at) == HANDSHAKE; at += 5 + records.getChar(at + 3)) {
            tickets += records.get(at + 5) == NEW_SESSION_TICKET ? 1 : 0;
        }
        clearPipes();
    }

    private void write(TlsParty party) throws SSLException {
        int before = party.sent.position();
        message.rewind();
        while (message.hasRemaining()) {
            TlsParty.require(party.engine.wrap(message, party.sent));
        }
        recordBytes = party.sent.position() - before;
        unread++;
    }

    private void receive(TlsParty party) throws SSLException {
        read.clear();
        while (read.position() < message.capacity()) {
            TlsParty.require(party.engine.unwrap(arrivedAt(party), read));
        }
        unread--;
    }

    private void fill() throws SSLException {
        long began = System.nanoTime();
        clearPipes();
        while (client.sent.position() < BACKLOG_BYTES) {
            write(client);
        }
        peerNs += System.nanoTime() - began;
    }

    private void drain() throws SSLException {
        long began = System.nanoTime();
        while (unread > 0) {
            receive(client);
            if (!Arrays.equals(read.array(), 0, read.position(), message.array(), 0, message.capacity())) {
                throw new SSLException("wrong answer: a message arrived changed");
            }
        }
        clearPipes();
        peerNs += System.nanoTime() - began;
    }

    @Override
    public long takePeerNs() {
        long spent = peerNs;
        peerNs = 0;
        return spent;
    }

    @Override
    public byte[] takeOutput() {
        try {
            if (!carriesData()) {
                keepHandshake();
            } else if ("encrypt".equals(operation)) {
                drain();
            }
        } catch (SSLException fault) {
            throw new IllegalStateException(fault.getMessage(), fault);
        }
        byte[][] parts = {handshake[0], handshake[1], ByteBuffer.allocate(4).putInt(tickets).array(),
            Arrays.copyOf(read.array(), read.position()), ByteBuffer.allocate(4).putInt(recordBytes).array()};
        read.clear();
        ByteBuffer output = ByteBuffer.allocate(Arrays.stream(parts).mapToInt(part -> 4 + part.length).sum());
        Arrays.stream(parts).forEach(part -> output.putInt(part.length).put(part));
        return output.array();
    }

    @Override
    public long weigh() {
        List<SSLEngine> kept = new ArrayList<>();
        while (kept.size() < WEIGHED_CONNECTIONS) {
            call(0, 1);
            kept.add(timed.engine);
        }
        long withThem = heapBytes();
        kept.clear();
        return Math.max(withThem - heapBytes(), 0) / WEIGHED_CONNECTIONS;
    }

    private static long heapBytes() {
        // The serial collector leaves some garbage in place, in all but every fourth collection.
        long least = Long.MAX_VALUE;
        for (int collection = 0; collection < 4; collection++) {
            System.gc();
            least = Math.min(least, Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        }
        return least;
    }

    @Override
    public boolean allocates() {
        return true;
    }

    @Override
    public String note() {
        return !carriesData() && timed.makesSecondShare
                ? "The JDK's client also makes a key share on the certificate's curve." : "";
    }

    @Override
    public Lane understudy() {
        return this;
    }
}
