import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An HTTP server and its two clients. Prints `warm` before the last of its equal loads. */
public class Service {
    static final int REQUESTS = 8000;
    /** On two CPUs, the compilers work until the end of the second. */
    static final int WARMING_LOADS = 3;
    static final Pattern SPACES = Pattern.compile("\\s+");

    static void countWords(HttpExchange exchange) throws IOException {
        String text = IntStream.range(0, 1500)
                .mapToObj(i -> Integer.toString(i * i % 211, 36))
                .collect(Collectors.joining(" "));
        byte[] body = SPACES.splitAsStream(text)
                .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()))
                .toString()
                .getBytes();

        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    static void ask(URL url) {
        for (int i = 0; i < REQUESTS; i++) {
            try (InputStream answer = url.openConnection(Proxy.NO_PROXY).getInputStream()) {
                answer.readAllBytes();
            } catch (IOException failure) {
                failure.printStackTrace();
                System.exit(1);
            }
        }
    }

    static void load(URL url) throws InterruptedException {
        Thread other = new Thread(() -> ask(url));

        other.start();
        ask(url);
        other.join();
    }

    public static void main(String[] arguments) throws Exception {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        URL url = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/").toURL();

        server.createContext("/", Service::countWords);
        server.setExecutor(Executors.newFixedThreadPool(8));
        server.start();
        for (int i = 0; i < WARMING_LOADS; i++) {
            load(url);
        }
        System.out.println("warm");
        load(url);
        System.exit(0);
    }
}
