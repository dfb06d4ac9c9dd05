import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.Provider;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import javax.crypto.BadPaddingException;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.NoSuchPaddingException;

/** The worker for Java: it answers requests until its input ends. */
final class Worker {
    private static final String CAPABILITIES = "fresh_key,in_place,stream,feed,public_key,derive";
    private static final long WARM_UP_NS = 10_000_000;
    /** A batch this long holds a collection, wherever they amount to anything. */
    private static final long COLLECTED_BATCH_NS = 10_000_000;

    private final Map<Integer, Team> cases = new HashMap<>();

    private Worker() { }

    public static void main(String[] arguments) throws IOException {
        Worker worker = new Worker();
        DataInputStream requests = new DataInputStream(System.in);
        try (OutputStream replies = new FileOutputStream(System.getenv("CIPHERGAUGE_REPLIES"))) {
            while (true) {
                worker.answerOrFault(Frame.read(requests)).write(replies);
            }
        } catch (EOFException ended) {
            System.exit(0);
        }
    }

    private Frame answerOrFault(Frame request) {
        try {
            return answer(request);
        } catch (ExecutionException inAnotherThread) {
            return fault(inAnotherThread.getCause());
        } catch (GeneralSecurityException | InterruptedException | RuntimeException | OutOfMemoryError fault) {
            return fault(fault);
        }
    }

    private static Frame fault(Throwable fault) {
        // A bad tag is a kind of bad padding.
        if (fault instanceof BadPaddingException || fault instanceof KeyHolder.Refusal) {
            return Frame.of("refused");
        }
        if (fault instanceof NoSuchAlgorithmException || fault instanceof NoSuchPaddingException) {
            String owner = Providers.JAR == null ? "the JDK" : "this provider";
            return Frame.of("unsupported").with("reason", owner + " does not have this algorithm");
        }
        boolean isDeclined = fault instanceof UnsupportedOperationException || fault instanceof OutOfMemoryError
                || fault instanceof InvalidKeyException || fault instanceof InvalidAlgorithmParameterException
                || fault instanceof IllegalBlockSizeException || fault instanceof IllegalArgumentException;
        return isDeclined ? Frame.of("unsupported").with("reason", fault.getMessage())
                : Frame.of("error").with("reason", fault);
    }

    private Frame answer(Frame request) throws GeneralSecurityException, ExecutionException, InterruptedException {
        int number = request.number("case");
        return switch (request.verb()) {
            case "hello" -> greeting();
            case "prepare" -> prepare(number, request);
            case "run" -> cases.get(number)
                    .time(request.number("first"), request.number("warm"), request.number("calls"));
            case "output" -> cases.get(number).output();
            case "feed" -> cases.get(number).lanes.get(0).feed(request);
            case "weigh" -> Frame.of("ok").with("bytes", cases.get(number).lanes.get(0).weigh());
            case "release" -> {
                cases.remove(number);
                yield Frame.of("ok");
            }
            default -> throw new UnsupportedOperationException("the worker does not know '" + request.verb() + "'");
        };
    }

    private static Frame greeting() {
        Provider provider = Providers.chosen();
        String capabilities = CAPABILITIES + (Linux.canPin() ? ",threads" : "");
        Frame greeting = Frame.of("ok").with("protocol", 1).with("thread", Linux.threadId());
        if (provider == null) {
            return greeting.with("library", System.getProperty("java.vm.name")).with("version", Runtime.version())
                    .with("capabilities", capabilities + ",tls");
        }
        return greeting.with("library", Providers.is("BC") ? "Bouncy Castle" : provider.getName())
                .with("version", provider.getVersionStr() + " in Java " + Runtime.version())
                .with("file", Providers.JAR).with("capabilities", capabilities);
    }

    private Frame prepare(int number, Frame request)
            throws GeneralSecurityException, ExecutionException, InterruptedException {
        cases.remove(number);
        cases.put(number, new Team(request));
        Team team = cases.get(number);
        // Its rehearsal warms a slow job for less than the same calls at full length would.
        Frame ready = team.job.isSlow() ? Frame.of("ok") : Frame.of("ok").with("warm_up_ns", WARM_UP_NS);
        ready = ready.with("warm_up_calls", team.lanes.get(0).callsUntilCompiled());
        return team.lanes.get(0).allocates() ? ready.with("batch_ns", COLLECTED_BATCH_NS) : ready;
    }
}
