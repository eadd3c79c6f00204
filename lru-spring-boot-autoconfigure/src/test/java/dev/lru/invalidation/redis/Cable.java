package dev.lru.invalidation.redis;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A TCP relay between one instance and Redis that can be cut silently. As behind a firewall that has lost its state,
 * sockets that were open during a cut stay open and never carry anything again.
 */
public final class Cable implements AutoCloseable {

    private record Relay(AtomicBoolean dead, AtomicBoolean subscriber) {}

    private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getByName(ReservedPort.HOST));
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Closeable> sockets = new CopyOnWriteArrayList<>();
    private final List<Relay> relays = new CopyOnWriteArrayList<>();
    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();
    private boolean cut;
    private int redisPort;

    Cable(int redisPort) throws IOException {
        this.redisPort = redisPort;
        threads.submit((Callable<Void>) () -> {
            while (true) {
                relay(entrance.accept());
            }
        });
    }

    private synchronized void relay(Socket client) throws IOException {
        sockets.add(client);
        Socket server;
        try {
            server = new Socket(ReservedPort.HOST, redisPort);
        } catch (IOException down) {
            client.close();
            return;
        }
        sockets.add(server);
        Relay relay = new Relay(new AtomicBoolean(cut), new AtomicBoolean());
        relays.add(relay);
        threads.submit(() -> copy(client, server, relay, true));
        threads.submit(() -> copy(server, client, relay, false));
    }

    private Void copy(Socket from, Socket to, Relay relay, boolean outbound) throws IOException {
        try {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            byte[] buffer = new byte[8192];
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                if (outbound) {
                    sent.write(buffer, 0, count);
                    if (new String(buffer, 0, count, StandardCharsets.ISO_8859_1).contains("SUBSCRIBE")) {
                        relay.subscriber().set(true);
                    }
                }
                if (!relay.dead().get()) {
                    to.getOutputStream().write(buffer, 0, count);
                }
            }
            return null;
        } finally {
            if (!relay.dead().get()) {
                to.close();
            }
        }
    }

    public int port() {
        return entrance.getLocalPort();
    }

    public synchronized void cut() {
        cut = true;
        relays.forEach(relay -> relay.dead().set(true));
    }

    /** Silences the present subscription alone, so that the instance can still publish. */
    public void cutSubscription() {
        relays.stream()
                .filter(relay -> relay.subscriber().get())
                .forEach(relay -> relay.dead().set(true));
    }

    /** Leads new sockets to another server and leaves the open ones alone, as a change in DNS does. */
    public synchronized void switchTo(RedisServer redis) {
        redisPort = redis.port();
    }

    /** Closes the open sockets, so that both ends know. */
    public synchronized void dropSockets() throws IOException {
        for (Closeable socket : sockets) {
            socket.close();
        }
    }

    public synchronized void mend() {
        cut = false;
    }

    /** Every byte that the instance has sent. */
    public String sent() {
        return sent.toString(StandardCharsets.ISO_8859_1);
    }

    @Override
    public synchronized void close() throws IOException {
        entrance.close();
        dropSockets();
        threads.shutdownNow();
    }
}
