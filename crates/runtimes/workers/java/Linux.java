import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What Linux tells of the calling thread. Elsewhere everything is zero. */
final class Linux {
    private static final String THREAD = "/proc/thread-self";
    private static final String TASKSET = "/usr/bin/taskset";
    private static final String SWITCHES = "nonvoluntary_ctxt_switches:";

    private Linux() { }

    static String threadId() {
        try {
            return Files.readSymbolicLink(Path.of(THREAD)).getFileName().toString();
        } catch (IOException absent) {
            return "0";
        }
    }

    /** Time on the run queue, which went to other work. CPU time would also leave out the waits for the collector. */
    static long waitedNs() {
        String[] statistics = read(THREAD + "/schedstat").split(" ");
        return statistics.length > 1 ? Long.parseLong(statistics[1]) : 0;
    }

    static long involuntarySwitches() {
        String status = read(THREAD + "/status");
        int at = status.lastIndexOf(SWITCHES);
        return at < 0 ? 0 : Long.parseLong(status.substring(at + SWITCHES.length(), status.indexOf('\n', at)).trim());
    }

    /** Java has no call of its own for this. */
    static boolean canPin() {
        return Files.isExecutable(Path.of(TASKSET));
    }

    static void pin(String core) throws IOException, InterruptedException {
        ProcessBuilder taskset = new ProcessBuilder(TASKSET, "-pc", core, threadId());
        int status = taskset.redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor();
        Primitive.require(status == 0, "taskset could not pin a thread");
    }

    private static String read(String path) {
        try (FileInputStream file = new FileInputStream(path)) {
            byte[] text = new byte[4096];
            return new String(text, 0, Math.max(0, file.read(text)), StandardCharsets.ISO_8859_1);
        } catch (IOException absent) {
            return "";
        }
    }
}
