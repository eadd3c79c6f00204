package dev.lru.invalidation.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One socket for commands to one Redis server or Sentinel. */
final class Server implements AutoCloseable {

    private final RedisURI address;
    private final StatefulRedisConnection<byte[], byte[]> socket;

    Server(RedisURI address, StatefulRedisConnection<byte[], byte[]> socket) {
        this.address = address;
        this.socket = socket;
    }

    RedisURI address() {
        return address;
    }

    RedisAsyncCommands<byte[], byte[]> commands() {
        return socket.async();
    }

    void select(int database, Duration timeout) {
        CommandArgs<byte[], byte[]> number = new CommandArgs<>(ByteArrayCodec.INSTANCE).add(database);
        await(
                socket.async().dispatch(CommandType.SELECT, new StatusOutput<>(ByteArrayCodec.INSTANCE), number),
                timeout);
    }

    void publish(byte[] channel, byte[] message, Duration timeout) {
        await(socket.async().publish(channel, message), timeout);
    }

    String clusterNodes(Duration timeout) {
        return await(socket.async().clusterNodes(), timeout);
    }

    /** Returns the reply's elements as text, or throws {@link RedisCommandExecutionException} for an error reply. */
    List<String> ask(Duration timeout, CommandType command, String... arguments) {
        CommandArgs<byte[], byte[]> words = new CommandArgs<>(ByteArrayCodec.INSTANCE);
        for (String argument : arguments) {
            words.add(argument.getBytes(UTF_8));
        }
        List<Object> reply = await(
                socket.async().dispatch(command, new NestedMultiOutput<>(ByteArrayCodec.INSTANCE), words), timeout);
        return reply.stream()
                .map(element -> element instanceof byte[] text ? new String(text, UTF_8) : String.valueOf(element))
                .toList();
    }

    /** Returns a field of the reply to {@code HELLO}, which no ACL can deny, or null before Redis 6.2. */
    @Nullable
    String hello(String field, Duration timeout) {
        try {
            List<String> reply = ask(timeout, CommandType.HELLO);
            int at = reply.indexOf(field);
            return at < 0 ? null : reply.get(at + 1);
        } catch (RedisCommandExecutionException unknown) {
            return null;
        }
    }

    static <T> T await(RedisFuture<T> reply, Duration timeout) {
        return LettuceFutures.awaitOrCancel(reply, timeout.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Another server, with the same credentials and TLS settings. */
    static RedisURI addressLike(RedisURI model, String host, int port) {
        return RedisURI.builder(model).withHost(host).withPort(port).build();
    }

    /** Without the user name that the address's own text shows. */
    static String nameOf(RedisURI address) {
        return address.getSocket() != null ? address.getSocket() : address.getHost() + ":" + address.getPort();
    }

    @Override
    public String toString() {
        return nameOf(address);
    }

    // Not closeAsync(): the client's shutdown, which may come next, warns of a socket that is still closing.
    @Override
    public void close() {
        socket.close();
    }
}
