package dev.lru.invalidation.redis;

import dev.lru.core.load.Daemons;
import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A Lettuce client with a model's options, and threads of its own. The model will not do: it is shut down before the
 * application's beans are destroyed, runs their callbacks on its I/O threads, and reconnects to whichever server answers.
 */
final class LinkClient implements AutoCloseable {

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(3);
    private static final int FEWEST_THREADS = 2;
    private static final int SHUTDOWN_SECONDS = 2;

    private final Daemons threads = new Daemons();
    private final ClientResources resources;
    private final RedisClient client;

    LinkClient(AbstractRedisClient model) {
        ClientResources network = model.getResources();
        resources = ClientResources.builder()
                .socketAddressResolver(network.socketAddressResolver())
                .addressResolverGroup(network.addressResolverGroup())
                .nettyCustomizer(network.nettyCustomizer())
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .threadFactoryProvider(pool -> threads.factory("redis-" + pool))
                .ioThreadPoolSize(FEWEST_THREADS)
                .computationThreadPoolSize(FEWEST_THREADS)
                .build();
        client = RedisClient.create(resources);
        client.setOptions(model.getOptions()
                .mutate()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .timeoutOptions(TimeoutOptions.create())
                .build());
    }

    Server open(RedisURI address) {
        return new Server(address, await(address, client.connectAsync(ByteArrayCodec.INSTANCE, forPubSub(address))));
    }

    StatefulRedisPubSubConnection<byte[], byte[]> openSubscriber(RedisURI address) {
        return await(address, client.connectPubSubAsync(ByteArrayCodec.INSTANCE, forPubSub(address)));
    }

    /**
     * A server that accepts and then says nothing would hold an attempt for the address's time-out, a minute by default.
     * Channels belong to no database, and choosing any but the first needs the right to {@code SELECT}.
     */
    private static RedisURI forPubSub(RedisURI address) {
        return RedisURI.builder(address)
                .withTimeout(CONNECT_TIMEOUT)
                .withDatabase(0)
                .build();
    }

    private static <C extends StatefulConnection<?, ?>> C await(RedisURI address, CompletionStage<C> attempt) {
        CompletableFuture<C> outcome = attempt.toCompletableFuture();
        try {
            return outcome.get(CONNECT_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException failure) {
            var unused = outcome.thenCompose(StatefulConnection::closeAsync);
            if (failure instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            String server = Server.nameOf(address);
            throw failure instanceof TimeoutException
                    ? new RedisConnectionException(server + " does not answer")
                    : new RedisConnectionException("Cannot connect to " + server, failure);
        }
    }

    @Override
    public void close() {
        // A thread that is told to stop must still end the client's threads.
        boolean interrupted = Thread.interrupted();
        try {
            client.shutdown(0, SHUTDOWN_SECONDS, TimeUnit.SECONDS);
        } finally {
            var unused = resources.shutdown(0, SHUTDOWN_SECONDS, TimeUnit.SECONDS);
            threads.awaitEnd(Duration.ofSeconds(SHUTDOWN_SECONDS));
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
