import java.security.GeneralSecurityException;

/** One thread's part of a case. */
interface Lane {
    String CANNOT_BE_FED = "only ciphers without a tag and hashes can be fed";
    /** Past the counts at which HotSpot compiles fully, as the flags of this process scale them. */
    int REHEARSALS = 6000;

    static Lane of(Job job, Frame request) throws GeneralSecurityException {
        if (job.isTls()) {
            return new TlsLane(request);
        }
        return job.isPublicKey() ? new KeyLane(job, request.payload()) : new MessageLane(job, request.payload());
    }

    /** The untimed start of a run. The calls that sign are numbered from `first`. */
    void begin(int first, int calls) throws GeneralSecurityException;

    void call(int first, int end) throws GeneralSecurityException;

    default void end() throws GeneralSecurityException { }

    byte[] takeOutput();

    /** What the other side of a connection has taken since this was last asked. */
    default long takePeerNs() {
        return 0;
    }

    /** The heap that the timed side keeps for a connection that is open and idle. */
    default long weigh() {
        throw new UnsupportedOperationException("only a connection can be weighed");
    }

    /** The calls that this process must still make before its times mean anything, if a rehearsal cannot hold them. */
    default long callsUntilCompiled() {
        return 0;
    }

    /** Whether each call leaves garbage. */
    boolean allocates();

    String note();

    default Frame feed(Frame request) throws GeneralSecurityException {
        throw new UnsupportedOperationException(CANNOT_BE_FED);
    }

    /** A lane that runs the same code, in calls that are as short as can be. */
    Lane understudy() throws GeneralSecurityException;

    default long longestRehearsalNs() {
        return 700_000_000;
    }

    default void rehearse() throws GeneralSecurityException {
        Lane twin = understudy();
        long began = System.nanoTime();
        for (int round = 0; round < REHEARSALS && System.nanoTime() - began < longestRehearsalNs(); round += 2) {
            twin.begin(round, 2);
            twin.call(0, 1);
            twin.call(1, 2);
        }
    }
}
