package dev.lru.invalidation.redis;

import dev.lru.invalidation.Connector;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Connects through the client that Spring Data Redis built from the application's settings.
 *
 * <p>The sockets are our own. The factory's shared one cannot be replaced when it goes silent, and Lettuce waits up to
 * 30 seconds between attempts to reopen it; its pool would hand a silent one back to us.
 */
public final class LettuceConnector implements Connector {

    private final LettuceConnectionFactory factory;
    private final String channel;
    private final byte[] channelBytes;

    public LettuceConnector(LettuceConnectionFactory factory, String channel) {
        this.factory = factory;
        this.channel = channel;
        this.channelBytes = channel.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public String channel() {
        return channel;
    }

    @Override
    public Connection connect() {
        // Two sockets, because under the RESP2 protocol one that has subscribed cannot publish.
        StatefulRedisPubSubConnection<byte[], byte[]> inbound = open();
        try {
            return new Sockets(inbound, open());
        } catch (RuntimeException failure) {
            inbound.close();
            throw failure;
        }
    }

    private StatefulRedisPubSubConnection<byte[], byte[]> open() {
        // A factory that is stopped and started again has a new client.
        AbstractRedisClient client = factory.getRequiredNativeClient();
        return client instanceof RedisClusterClient cluster
                ? cluster.connectPubSub(ByteArrayCodec.INSTANCE)
                : ((RedisClient) client).connectPubSub(ByteArrayCodec.INSTANCE);
    }

    private static void await(RedisFuture<?> reply, Duration timeout) {
        LettuceFutures.awaitOrCancel(reply, timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    private final class Sockets implements Connection {

        private final StatefulRedisPubSubConnection<byte[], byte[]> inbound;
        private final StatefulRedisPubSubConnection<byte[], byte[]> outbound;

        Sockets(
                StatefulRedisPubSubConnection<byte[], byte[]> inbound,
                StatefulRedisPubSubConnection<byte[], byte[]> outbound) {
            this.inbound = inbound;
            this.outbound = outbound;
        }

        @Override
        public void subscribe(Subscriber subscriber, Duration timeout) {
            inbound.addListener(new RedisPubSubAdapter<>() {
                // Also called when Lettuce reconnects and subscribes again by itself.
                @Override
                public void subscribed(byte[] name, long count) {
                    subscriber.subscribed();
                }

                @Override
                public void message(byte[] name, byte[] message) {
                    subscriber.received(message);
                }
            });
            await(inbound.async().subscribe(new byte[][] {channelBytes}), timeout);
        }

        @Override
        public void publish(byte[] message, Duration timeout) {
            await(outbound.async().publish(channelBytes, message), timeout);
        }

        // Not closeAsync(): the client's shutdown, which may come next, warns of a socket that is still closing.
        @Override
        public void close() {
            inbound.close();
            outbound.close();
        }
    }
}
