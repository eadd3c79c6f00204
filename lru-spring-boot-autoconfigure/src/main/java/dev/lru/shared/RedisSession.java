package dev.lru.shared;

import dev.lru.invalidation.redis.CommandConnection;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ScriptOutputType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;

/** One connection, with the scripts loaded. After a step on the ledger has failed, no later answer can be trusted. */
final class RedisSession implements AutoCloseable {

    static final int TERM_BYTES = 2 * Integer.BYTES;

    private static final int KEYS_A_PAGE = 1000;

    private final CommandConnection connection;
    private final Duration patience;
    private final String ledgerScript;
    private final String storeScript;
    private volatile @Nullable Throwable failure;
    private volatile byte[] term = {};
    private String history = "";

    /** Some keys, and where the next ones are, or null after the last. */
    record KeyPage(List<byte[]> keys, @Nullable String next) {}

    RedisSession(CommandConnection connection, Duration patience) {
        this.connection = connection;
        this.patience = patience;
        try {
            connection.selectDatabase(patience);
            ledgerScript = load("ledger.lua");
            storeScript = load("store.lua");
        } catch (RuntimeException | Error refused) {
            connection.close();
            throw refused;
        }
    }

    private String load(String script) {
        try {
            return await(connection
                    .commands()
                    .scriptLoad(new ClassPathResource(script, getClass()).getContentAsByteArray()));
        } catch (IOException missing) {
            throw new UncheckedIOException(missing);
        }
    }

    /** Checks the server, and returns its replication id. That id changes with each restart and each promotion. */
    String verify() {
        connection.verifyServer(patience);
        String replication = await(connection.commands().info("replication"));
        String id = field(replication, "master_replid");
        if (id.isEmpty()) {
            throw new IllegalStateException(
                    "INFO replication has no master_replid, so a failover could not be noticed");
        } else if (!id.equals(history)) {
            term = ByteBuffer.allocate(TERM_BYTES)
                    .putInt(field(await(connection.commands().info("server")), "run_id")
                            .hashCode())
                    .putInt(field(replication, "master_replid2").hashCode())
                    .array();
            history = id;
        }
        return id;
    }

    /**
     * Stands for the server's process and its last promotion. The replication id will not do for plain stores: it also
     * changes when a first replica or a backup connects, which loses no write.
     */
    byte[] term() {
        return term;
    }

    private static String field(String info, String name) {
        return info.lines()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    private <T> T await(RedisFuture<T> reply) {
        return LettuceFutures.awaitOrCancel(reply, patience.toNanos(), TimeUnit.NANOSECONDS);
    }

    CompletableFuture<List<Object>> onLedger(byte[][] keys, byte[][] arguments) {
        return connection
                .commands()
                .<List<Object>>evalsha(ledgerScript, ScriptOutputType.MULTI, keys, arguments)
                .toCompletableFuture();
    }

    CompletableFuture<byte[]> onStore(byte[] key, byte[]... arguments) {
        return connection
                .commands()
                .<byte[]>evalsha(storeScript, ScriptOutputType.VALUE, new byte[][] {key}, arguments)
                .toCompletableFuture();
    }

    CompletableFuture<KeyPage> scan(String pattern, String from) {
        return connection
                .commands()
                .scan(ScanCursor.of(from), ScanArgs.Builder.matches(pattern).limit(KEYS_A_PAGE))
                .toCompletableFuture()
                .thenApply(page -> new KeyPage(page.getKeys(), page.isFinished() ? null : page.getCursor()));
    }

    void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    @Override
    public void close() {
        connection.close();
    }
}
