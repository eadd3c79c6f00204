package dev.lru.invalidation.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lru.invalidation.MemoryReplica;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.util.FileSystemUtils;

/** Starts a test's servers and instances, and closes them in reverse order. */
public final class Deployment implements AfterEachCallback {

    /** So long that no heartbeat or time-out can explain what a test sees. */
    static final String PATIENT = "lru.redis.max-staleness=1h";

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();

    public static void eventually(ThrowingRunnable assertion) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(40))
                .pollInSameThread()
                .untilAsserted(assertion);
    }

    static void signal(Process process, String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill " + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    public RedisServer redis(String... options) throws IOException {
        Path directory = Files.createTempDirectory("lru-redis");
        own(() -> FileSystemUtils.deleteRecursively(directory));
        RedisServer redis = own(new RedisServer(directory, options));
        redis.start();
        return redis;
    }

    /** A master that sends its data to a new replica at once. */
    public RedisServer master(String... options) throws IOException {
        RedisServer master = redis(options);
        assertThat(master.command("CONFIG SET repl-diskless-sync no")).isEqualTo("+OK");
        return master;
    }

    public RedisServer replicaOf(RedisServer master, String... options) throws IOException {
        RedisServer replica = redis(options);
        assertThat(replica.command("REPLICAOF " + ReservedPort.HOST + " " + master.port()))
                .isEqualTo("+OK");
        replica.awaitReply("INFO replication", "master_link_status:up");
        return replica;
    }

    public RedisServer clusterNode() throws IOException {
        int busPort;
        try (ReservedPort free = new ReservedPort()) {
            busPort = free.number();
        }
        return redis(("--cluster-enabled yes --cluster-node-timeout 1000 --enable-debug-command yes --cluster-port "
                        + busPort + " --cluster-announce-ip " + ReservedPort.HOST)
                .split(" "));
    }

    Node node(int port, Duration maxStaleness) {
        return node(new RedisStandaloneConfiguration(ReservedPort.HOST, port), maxStaleness);
    }

    Node node(RedisConfiguration redis, Duration maxStaleness) {
        return own(Node.start(redis, maxStaleness, MemoryReplica::new, connector -> connector));
    }

    public Cable cableTo(RedisServer redis) throws IOException {
        return own(new Cable(redis.port()));
    }

    /** Starts an instance, and waits until it is in touch. */
    Instance join(int port, String... settings) {
        return start(port, List.of(), settings).awaitUp();
    }

    public Instance start(int port, List<Class<?>> beans, String... settings) {
        return own(Instance.start(port, beans, settings));
    }

    public <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        close();
    }

    public void close() throws Exception {
        while (!parts.isEmpty()) {
            parts.pop().close();
        }
    }
}
