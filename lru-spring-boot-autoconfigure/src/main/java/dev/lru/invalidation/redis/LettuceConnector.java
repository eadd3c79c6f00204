package dev.lru.invalidation.redis;

import static java.util.Objects.requireNonNull;

import dev.lru.invalidation.Connector;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.redis.connection.RedisConfiguration.StaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Connects as the client that Spring Data Redis built from the application's settings would. */
public final class LettuceConnector implements Connector {

    // Lettuce has no accessor for a client's addresses. Spring Data Redis reads the first field in the same way.
    static final String ADDRESS_FIELD = "redisURI";
    static final String CLUSTER_ADDRESSES_FIELD = "initialUris";

    // Nor has Spring Data Redis one for this kind of configuration.
    static final String CONFIGURATION_FIELD = "configuration";

    private static final Duration HELLO_TIMEOUT = Duration.ofSeconds(3);

    private final LettuceConnectionFactory factory;
    private final String channel;
    private final byte[] channelBytes;
    private @Nullable AbstractRedisClient model;
    private @Nullable LinkClient client;
    private @Nullable Topology topology;

    public LettuceConnector(LettuceConnectionFactory factory, String channel) {
        this.factory = factory;
        this.channel = channel;
        this.channelBytes = channel.getBytes(StandardCharsets.UTF_8);
    }

    /** Whether the factory has a fixed list of a master and replicas, for which its client has no address. */
    public static boolean hasStaticReplicas(LettuceConnectionFactory factory) {
        return new DirectFieldAccessor(factory).getPropertyValue(CONFIGURATION_FIELD)
                instanceof StaticMasterReplicaConfiguration;
    }

    @Override
    public String channel() {
        return channel;
    }

    @Override
    public synchronized Connection connect() {
        Server server = open();
        return new LinkConnection(requireNonNull(client), requireNonNull(topology), server, channelBytes);
    }

    /** A connector for the same server, with threads and connections of its own. */
    public LettuceConnector another() {
        return new LettuceConnector(factory, channel);
    }

    /** Like {@link #connect}, for commands. */
    public synchronized CommandConnection connectForCommands() {
        Server server = open();
        return new CommandConnection(requireNonNull(topology), server);
    }

    private Server open() {
        if (client == null || topology == null) {
            // A factory that is started again has a new client, and a stopped factory has none.
            model = model == null || factory.isRunning() ? factory.getRequiredNativeClient() : model;
            client = client == null ? new LinkClient(model) : client;
            topology = topologyOf(model, client);
        }
        Server server = topology.open();
        if (topology instanceof Standalone && isClusterNode(server)) {
            // Pub/sub needs no key, so an application can get by without telling Spring that it has a cluster.
            server.close();
            topology = new Cluster(client, List.of(server.address()), channelBytes);
            server = topology.open();
        }
        return server;
    }

    private static boolean isClusterNode(Server server) {
        try {
            return "cluster".equals(server.hello("mode", HELLO_TIMEOUT));
        } catch (RuntimeException | Error failure) {
            server.close();
            throw failure;
        }
    }

    private Topology topologyOf(AbstractRedisClient model, LinkClient client) {
        if (model instanceof RedisClusterClient) {
            List<RedisURI> seeds = new ArrayList<>();
            ((Iterable<?>) read(model, CLUSTER_ADDRESSES_FIELD)).forEach(seed -> seeds.add((RedisURI) seed));
            return new Cluster(client, seeds, channelBytes);
        }
        RedisURI address = (RedisURI) read(model, ADDRESS_FIELD);
        return address.getSentinels().isEmpty() ? new Standalone(client, address) : new Sentinels(client, address);
    }

    private static Object read(AbstractRedisClient model, String field) {
        return Objects.requireNonNull(new DirectFieldAccessor(model).getPropertyValue(field), field);
    }

    @Override
    public synchronized void release() {
        if (client != null) {
            // That closes its sockets too.
            client.close();
        }
        client = null;
        topology = null;
    }
}
