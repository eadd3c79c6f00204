package dev.lru.benchmarks.storefront;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lru.benchmarks.Threads;
import dev.lru.benchmarks.storefront.Script.Request;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.util.Assert;

/**
 * Sends a script's requests over HTTP, to each instance in turn, and checks every answer. An answer is stale if it
 * lacks a write that had been answered before its request was sent.
 */
final class Customers {

    /** As many connections as the JDK keeps open by default. */
    private static final int CLIENTS = 5;

    final LongAdder stale = new LongAdder();

    /** The time spent sending. */
    long nanos;

    private final Script script;
    private int sent;
    private volatile int begunWrites;
    private volatile int answeredWrites;

    Customers(Script script) {
        this.script = script;
    }

    /** Sends the next requests, up to this position in the script. */
    void sendUpTo(int end, List<String> addresses) {
        AtomicInteger next = new AtomicInteger(sent);
        long start = System.nanoTime();
        Threads.runAll(Executors.newCachedThreadPool(), CLIENTS, () -> {
            for (int at = next.getAndIncrement(); at < end; at = next.getAndIncrement()) {
                send(addresses.get(at % addresses.size()), script.requests.get(at));
            }
            return null;
        });
        nanos += System.nanoTime() - start;
        sent = end;
    }

    private void send(String address, Request request) throws IOException {
        if (request.write() > 0) {
            // The script's answers hold for its own order of writes.
            while (answeredWrites < request.write() - 1) {
                Threads.sleep(Duration.ofNanos(100_000));
            }
            begunWrites = request.write();
            try {
                exchange("POST", address + request.path());
            } finally {
                answeredWrites = request.write();
            }
            return;
        }
        int answeredBefore = answeredWrites;
        String answer = exchange("GET", address + request.path());
        if (!script.wasRight(request.path(), answer, answeredBefore, begunWrites)) {
            Assert.state(script.wasRight(request.path(), answer, 0, begunWrites), request.path() + " was never so");
            stale.increment();
        }
    }

    /** The JDK's oldest client takes the least of the cores that it shares with the servers. */
    private static String exchange(String method, String url) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url).toURL().openConnection();
        connection.setRequestMethod(method);
        try (InputStream body = connection.getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
