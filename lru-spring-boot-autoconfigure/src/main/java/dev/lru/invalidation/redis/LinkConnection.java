package dev.lru.invalidation.redis;

import dev.lru.invalidation.Connector.Connection;
import dev.lru.invalidation.Connector.Subscriber;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Two sockets to one server, because under the RESP2 protocol one that has subscribed cannot publish. */
final class LinkConnection implements Connection {

    private final LinkClient client;
    private final Topology topology;
    private final Server server;
    private final byte[] channel;
    private @Nullable StatefulRedisPubSubConnection<byte[], byte[]> inbound;
    private volatile boolean subscriptionEnded;

    LinkConnection(LinkClient client, Topology topology, Server server, byte[] channel) {
        this.client = client;
        this.topology = topology;
        this.server = server;
        this.channel = channel;
    }

    @Override
    public void verifyServer(Duration timeout) {
        topology.verify(server, timeout);
    }

    @Override
    public void subscribe(Subscriber subscriber, Duration timeout) {
        inbound = client.openSubscriber(server.address());
        inbound.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> socket) {
                subscriptionEnded = true;
                subscriber.disconnected();
            }
        });
        inbound.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void subscribed(byte[] name, long count) {
                subscriber.subscribed();
            }

            @Override
            public void message(byte[] name, byte[] message) {
                subscriber.received(message);
            }
        });
        Server.await(inbound.async().subscribe(new byte[][] {channel}), timeout);
    }

    @Override
    public void requireSubscription() {
        if (subscriptionEnded) {
            throw new RedisConnectionException(server + " closed the subscription");
        }
    }

    @Override
    public void publish(byte[] message, Duration timeout) {
        server.publish(channel, message, timeout);
    }

    @Override
    public void close() {
        try (server) {
            if (inbound != null) {
                inbound.close();
            }
        }
    }
}
