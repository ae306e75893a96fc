/** Two busy threads with long names, each in a group of its own. */
public class Named {
    static void start(String group, String name) {
        new Thread(new ThreadGroup(group), () -> Shapes.main(new String[] {"recursion", "0.05"}), name).start();
    }

    public static void main(String[] args) {
        start("movers", "a name that is too long for the kernel");
        start("shakers", "\u043f\u043e\u0442\u043e\u043a <2>");
    }
}
