package mx;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a program pause, resume and mark its recording by {@code mx collect}. Without mx the calls do
 * nothing. They may be made from any thread, and never throw. Each returns whether mx has taken the
 * request.
 */
public final class Mx {
    // The standard input of mx: the offset that it has served up to, then requests that end in NUL.
    private static final String CHANNEL = "/memfd:mx-control-1 (deleted)";
    private static final long MAX_BACKLOG = 1 << 20;
    private static final int MAX_MARK_BYTES = 4096;
    private static final long PATIENCE_NANOS = 2_000_000_000L;

    private static final String RECORDER = findRecorder();

    private Mx() {}

    /** Pauses the whole recording, and waits until it is paused. Calls do not nest. */
    public static boolean pause() {
        return RECORDER != null && send("pause", "", true);
    }

    /** Resumes the whole recording, and waits until it runs. */
    public static boolean resume() {
        return RECORDER != null && send("resume", "", true);
    }

    /** Marks this moment with the first 4096 bytes of the text, without waiting for mx. */
    public static boolean mark(String text) {
        if (RECORDER == null || text == null) {
            return false;
        }
        String name = text.split("\0", 2)[0];
        return !name.isEmpty() && send(join("mark ", Long.toString(System.nanoTime()), " "), name, false);
    }

    // The first + on strings would put tens of milliseconds of bootstrapping into the profile.
    private static String join(String... parts) {
        return String.join("", parts);
    }

    /** The state and the parent of a process, and more. */
    private static String[] status(String pid) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(join("/proc/", pid, "/stat"), "r")) {
            byte[] bytes = new byte[128];
            file.read(bytes);
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            return text.substring(text.lastIndexOf(')') + 2).split(" ");
        }
    }

    private static String channelOf(String pid) {
        return join("/proc/", pid, "/fd/0");
    }

    private static boolean isRecorder(String pid) {
        try {
            return Files.readSymbolicLink(Paths.get(channelOf(pid))).toString().equals(CHANNEL);
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    /** The nearest mx above this process or else the one in MX_PID, or null. */
    private static String findRecorder() {
        String exported = null;
        try {
            exported = System.getenv("MX_PID");
            for (String pid = status("self")[1]; !pid.equals("0"); pid = status(pid)[1]) {
                if (isRecorder(pid)) {
                    return pid;
                }
            }
        } catch (IOException | RuntimeException e) {
            // The ancestors from here up are hidden or gone.
        }
        return exported != null && isRecorder(exported) ? exported : null;
    }

    private static long served(RandomAccessFile channel) throws IOException {
        channel.seek(0);
        return Long.reverseBytes(channel.readLong());
    }

    /** Gives up as soon as mx is stopped or dead, and otherwise after a while. */
    private static boolean await(RandomAccessFile channel) throws IOException {
        long end = channel.length();
        long start = System.nanoTime();
        while (served(channel) < end) {
            if (!"RSD".contains(status(RECORDER)[0]) || System.nanoTime() - start > PATIENCE_NANOS) {
                return false;
            }
            LockSupport.parkNanos(500_000);
        }
        return true;
    }

    private static boolean send(String verb, String name, boolean waits) {
        if (!isRecorder(RECORDER)) {
            return false;
        }
        byte[] text = verb.concat(name).getBytes(StandardCharsets.UTF_8);
        int size = Math.min(text.length, verb.length() + MAX_MARK_BYTES);
        byte[] request = Arrays.copyOf(text, size + 1);
        request[size] = 0;
        File path = new File(channelOf(RECORDER));
        try (RandomAccessFile channel = new RandomAccessFile(path, "r");
                FileOutputStream requests = new FileOutputStream(path, true)) {
            if (channel.length() - served(channel) >= MAX_BACKLOG) {
                return false;
            }
            requests.write(request);
            return !waits || await(channel);
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }
}
