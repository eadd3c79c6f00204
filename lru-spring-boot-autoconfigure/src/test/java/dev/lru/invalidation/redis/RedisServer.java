package dev.lru.invalidation.redis;

import static dev.lru.invalidation.redis.Deployment.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A redis-server process on a free loopback port, which stays reserved while the server is down. */
public final class RedisServer implements AutoCloseable {

    private final Path directory;
    private final Path log;
    private final List<String> options;
    private ReservedPort reservation = new ReservedPort();
    private final int port = reservation.number();
    private Process process;

    public RedisServer(Path directory, String... options) throws IOException {
        this.directory = directory;
        this.log = directory.resolve("redis.log");
        this.options = List.of(options);
    }

    public int port() {
        return port;
    }

    /** Starts the server, or skips the test when the program is missing. */
    public void start() throws IOException {
        // A sentinel insists on a file of its own to write to.
        Path settings = Files.writeString(
                directory.resolve("redis.conf"), "bind " + ReservedPort.HOST + "\nport " + port + "\n");
        List<String> command = new ArrayList<>(List.of("redis-server", settings.toString()));
        command.addAll(options);
        reservation.close();
        try {
            process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException missing) {
            abort("This test needs redis-server on the PATH: " + missing.getMessage());
        }
        eventually(() -> assertThat(log()).containsAnyOf("Ready to accept connections", "+monitor"));
    }

    public void kill() throws IOException {
        process.destroyForcibly().onExit().join();
        reservation = new ReservedPort(port);
    }

    public void pause() throws IOException, InterruptedException {
        Deployment.signal(process, "-STOP");
    }

    public void resume() throws IOException, InterruptedException {
        Deployment.signal(process, "-CONT");
    }

    public String address() {
        return ReservedPort.HOST + ":" + port;
    }

    /** Runs a command, and returns the reply as Redis wrote it. */
    public String command(String line) throws IOException {
        try (Socket socket = new Socket(ReservedPort.HOST, port)) {
            socket.getOutputStream().write((line + "\r\nTHIS-ENDS-THE-REPLY\r\n").getBytes(StandardCharsets.UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
                    .lines()
                    .takeWhile(text -> !text.contains("ENDS-THE-REPLY"))
                    .collect(Collectors.joining("\n"));
        }
    }

    public void awaitReply(String line, String... parts) {
        eventually(() -> assertThat(command(line)).contains(parts));
    }

    void awaitSubscribers(int count) {
        eventually(() -> assertThat(command("PUBSUB NUMSUB " + Node.CHANNEL)).endsWith(":" + count));
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() throws IOException {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
        reservation.close();
    }
}
