package dev.lru.invalidation.redis;

import io.lettuce.core.api.async.RedisAsyncCommands;
import java.time.Duration;

/** One socket for commands to the server on which the instances meet. After any failure it is replaced. */
public final class CommandConnection implements AutoCloseable {

    private final Topology topology;
    private final Server server;

    CommandConnection(Topology topology, Server server) {
        this.topology = topology;
        this.server = server;
    }

    public RedisAsyncCommands<byte[], byte[]> commands() {
        return server.commands();
    }

    /** Chooses the database that the application's settings name. */
    public void selectDatabase(Duration timeout) {
        int database = server.address().getDatabase();
        if (database != 0) {
            server.select(database, timeout);
        }
    }

    /** Throws unless this is the server on which the instances meet. */
    public void verifyServer(Duration timeout) {
        topology.verify(server, timeout);
    }

    @Override
    public void close() {
        server.close();
    }
}
