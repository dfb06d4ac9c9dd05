import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;

/** A prepared case: a lane for each thread, timed together. */
final class Team {
    /** By lane and core. Pinning takes a process, so the threads are kept. */
    private static final Map<String, ExecutorService> PINNED = new HashMap<>();
    /** The slow jobs that this process has rehearsed. */
    private static final Set<String> REHEARSED = new HashSet<>();

    final Job job;
    final List<Lane> lanes = new ArrayList<>();
    private final List<ExecutorService> threads = new ArrayList<>();
    private int runs;

    Team(Frame request) throws GeneralSecurityException, ExecutionException, InterruptedException {
        job = Job.of(request);
        String[] cores = request.text("cores").split(",");
        lanes.add(Lane.of(job, request));
        for (int index = 1; index < request.number("threads"); index++) {
            lanes.add(Lane.of(job, request));
            threads.add(thread(index, index < cores.length ? cores[index] : ""));
        }
    }

    private static ExecutorService thread(int lane, String core) throws ExecutionException, InterruptedException {
        String name = lane + " " + core;
        if (!PINNED.containsKey(name)) {
            ExecutorService thread = Executors.newSingleThreadExecutor();
            if (!core.isEmpty()) {
                thread.submit(() -> {
                    Linux.pin(core);
                    return null;
                }).get();
            }
            PINNED.put(name, thread);
        }
        return PINNED.get(name);
    }

    /** `ownEnded` is when it would have ended without the other side of a connection. */
    private record Span(long began, long ended, long ownEnded, long waitedNs, long switches) { }

    Frame time(int first, int warm, int calls)
            throws GeneralSecurityException, ExecutionException, InterruptedException {
        // A case that is only checked is run once. A slow one may be timed in its first run.
        runs++;
        if (job.isSlow() ? REHEARSED.add(job.lightened().family()) : runs == 2) {
            lanes.get(0).rehearse();
        }
        Phaser barrier = new Phaser(lanes.size());
        List<Future<Span>> others = new ArrayList<>();
        for (int index = 1; index < lanes.size(); index++) {
            Lane lane = lanes.get(index);
            others.add(threads.get(index - 1).submit(() -> time(lane, barrier, first, warm, calls)));
        }
        Span whole = time(lanes.get(0), barrier, first, warm, calls);
        for (Future<Span> other : others) {
            Span span = other.get();
            whole = new Span(Math.min(whole.began, span.began), Math.max(whole.ended, span.ended),
                    Math.max(whole.ownEnded, span.ownEnded), Math.max(whole.waitedNs, span.waitedNs),
                    whole.switches + span.switches);
        }
        long ns = whole.ownEnded - whole.began;
        // A wait falls on either side, in about the shares of their time.
        long waitedNs = (long) ((double) whole.waitedNs * ns / (whole.ended - whole.began + 1));
        return Frame.of("ok").with("ns", ns).with("peer_ns", whole.ended - whole.ownEnded)
                .with("cpu_ns", ns - waitedNs).with("switches", whole.switches);
    }

    private static Span time(Lane lane, Phaser barrier, int first, int warm, int calls)
            throws GeneralSecurityException {
        try {
            lane.begin(first, warm + calls);
            meet(barrier);
            long switches = Linux.involuntarySwitches();
            long waitedNs = Linux.waitedNs();
            lane.call(0, warm);
            lane.takePeerNs();
            meet(barrier);
            long began = System.nanoTime();
            lane.call(warm, warm + calls);
            long ended = System.nanoTime();
            Span span = new Span(began, ended, ended - lane.takePeerNs(), Linux.waitedNs() - waitedNs,
                    Linux.involuntarySwitches() - switches);
            lane.end();
            return span;
        } finally {
            barrier.forceTermination();
        }
    }

    /** It spins, since waking a sleeping thread would cost more than many a call. */
    private static void meet(Phaser barrier) {
        int phase = barrier.arrive();
        while (phase >= 0 && barrier.getPhase() == phase) {
            Thread.yield();
        }
    }

    Frame output() {
        byte[] first = lanes.get(0).takeOutput();
        for (Lane other : lanes.subList(1, lanes.size())) {
            if (!Arrays.equals(other.takeOutput(), first) && !job.isPublicKey() && !job.isTls()) {
                throw new IllegalStateException("its threads gave different answers for one message");
            }
        }
        return Frame.carrying(first).with("note", lanes.get(0).note());
    }
}
