package dev.lru.invalidation.redis;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A loopback port that is bound but refuses connections, so that a client aimed at it reaches nobody else. */
final class ReservedPort implements AutoCloseable {

    static final String HOST = "127.0.0.1";

    private final Socket socket = new Socket();
    private final int number;

    ReservedPort() throws IOException {
        this(0);
    }

    ReservedPort(int port) throws IOException {
        socket.setReuseAddress(true);
        socket.bind(new InetSocketAddress(HOST, port));
        number = socket.getLocalPort();
    }

    int number() {
        return number;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
