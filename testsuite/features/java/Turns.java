import java.nio.file.Files;
import java.nio.file.Paths;

/**
 * Prints a line and reads one, twice. Before, between and after those it takes turns: left runs only
 * a class Work111, and right only Work222. Each is made anew, where the other has just been freed.
 * usage: Turns DIRECTORY
 */
public class Turns {
    static byte[] template;

    static void left() throws Exception {
        Churn.runOnce(template, "Work111");
    }

    static void right() throws Exception {
        Churn.runOnce(template, "Work222");
    }

    static void takeTurns() throws Exception {
        for (int i = 0; i < 4; i++) {
            left();
            System.gc();
            right();
            System.gc();
        }
    }

    public static void main(String[] arguments) throws Exception {
        template = Files.readAllBytes(Paths.get(arguments[0], "Work000.class"));
        Workload.awaitRecorder();
        // Long enough for samples, which mx reads before anything is freed.
        for (int i = 0; i < 8; i++)
            left();
        Workload.awaitRecorder();
        for (int i = 0; i < 2; i++) {
            takeTurns();
            System.out.println("turn " + i);
            System.in.read();
        }
        takeTurns();
    }
}
