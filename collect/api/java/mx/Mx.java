package mx;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Lets a program pause, resume and mark its recording by {@code mx collect}, and time its spans.
 * Without mx the calls do nothing. They may be made from any thread, and never throw. The first three
 * return whether mx has taken the request.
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

    /** Begins one request or iteration, named by the first 255 bytes of the name. Close it to end it. */
    public static Span span(String name) {
        return RECORDER == null || Spans.REGION == null ? Span.NONE : Spans.begin(name);
    }

    /** A span that has begun. */
    public static final class Span implements AutoCloseable {
        static final Span NONE = new Span(null, 0, 0);

        private Thread thread;
        private final long whose;
        private final long begin;

        Span(Thread thread, long whose, long begin) {
            this.thread = thread;
            this.whose = whose;
            this.begin = begin;
        }

        /** Ends it, if it has not ended. */
        @Override
        public void close() {
            if (thread != null) {
                Spans.write(thread == Thread.currentThread() ? whose : whose | Spans.TASK, begin, System.nanoTime());
                thread = null;
            }
        }
    }

    /** This process's region of the standard output of mx: a ring of spans, and then their names. */
    private static final class Spans extends ThreadLocal<Long> {
        static final long TASK = 1L << 31;
        private static final int SLOTS = 65536;
        private static final int SLOT_BYTES = 40;
        private static final int MAX_NAMES = 1000;
        private static final int NAME_BYTES = 256;

        static final ByteBuffer REGION = map();
        private static final Class<?> VIRTUAL_THREAD = findVirtualThread();
        private static final Spans TID = new Spans();
        private static final ConcurrentHashMap<String, Integer> IDS = new ConcurrentHashMap<>();
        private static final AtomicLong LAST_NUMBER = new AtomicLong();

        /** The number at the end of a link in /proc, or 0. */
        private static long readId(String link) {
            try {
                return Long.parseLong(Files.readSymbolicLink(Paths.get(link)).getFileName().toString());
            } catch (IOException | RuntimeException e) {
                return 0;
            }
        }

        @Override
        protected Long initialValue() {
            return readId("/proc/thread-self");
        }

        private static Class<?> findVirtualThread() {
            try {
                return Class.forName("java.lang.VirtualThread", false, null);
            } catch (ClassNotFoundException | RuntimeException e) {
                return null;
            }
        }

        private static ByteBuffer map() {
            long key = readId("/proc/self") << 18 | System.nanoTime() / 1000 % (1 << 18);
            if (!send("spans ", Long.toString(key), false)) {
                return null;
            }
            // A channel refuses a thread that has been interrupted.
            boolean interrupted = Thread.interrupted();
            try (RandomAccessFile file = new RandomAccessFile(join("/proc/", RECORDER, "/fd/1"), "rw")) {
                return file.length() != 1L << 62 ? null : file.getChannel()
                        .map(FileChannel.MapMode.READ_WRITE, key << 22, SLOTS * SLOT_BYTES + (MAX_NAMES + 1) * NAME_BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN);
            } catch (IOException | RuntimeException e) {
                return null;
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }

        private static synchronized int addName(String name) {
            int id = IDS.size() + 1;
            if (id > MAX_NAMES || IDS.containsKey(name)) {
                return IDS.getOrDefault(name, 0);
            }
            byte[] text = name.getBytes(StandardCharsets.UTF_8);
            for (int i = 0; i < Math.min(text.length, NAME_BYTES - 1); i++) {
                REGION.put(SLOTS * SLOT_BYTES + id * NAME_BYTES + i, text[i]);
            }
            IDS.put(name, id);
            return id;
        }

        static Span begin(String name) {
            Thread thread = Thread.currentThread();
            Integer known = name == null ? Integer.valueOf(0) : IDS.get(name);
            long id = known != null ? known : addName(name);
            return new Span(thread, id << 32 | (thread.getClass() == VIRTUAL_THREAD ? TASK : TID.get()), System.nanoTime());
        }

        static void write(long whose, long begin, long end) {
            long number = LAST_NUMBER.incrementAndGet();
            int at = (int) (number & SLOTS - 1) * SLOT_BYTES;
            REGION.putLong(at, number).putLong(at + 8, begin).putLong(at + 16, end).putLong(at + 24, whose)
                    .putLong(at + 32, number + begin + end + whose);
        }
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
